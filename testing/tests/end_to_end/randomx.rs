//! Batches of RandomX proofs, v2, and the resident key.

use crate::{paid_time, raw};
use assay_testing::{Client, Node};
use serde_json::json;

const DATASETS: &str = "assay_randomx_dataset_builds_total";

/// The flags for a batch of `len` different inputs.
fn inputs(len: u8) -> String {
    let flags: Vec<_> = (0..len).map(|number| format!("--input {number:02x}")).collect();
    flags.join(" ")
}

#[test]
fn a_batch_has_the_hashes_of_its_proofs_and_costs_less_than_they_do() {
    let node = Node::instant();
    let client = node.client();
    client.json("randomx add-key 0a");
    let single = client.json("submit randomx --key 0a --input 07 --difficulty 1");
    let batch = client.json(&format!("submit randomx --key 0a --difficulty 1 {}", inputs(8)));
    assert_eq!(batch.0["hashes"][7], single.0["hash"]);
    assert!(paid_time(&batch) < 6 * paid_time(&single));

    let checked = client.json(&format!("verify randomx --key 0a --difficulty 1 {}", inputs(8)));
    assert_eq!(checked.0["hashes"], batch.0["hashes"]);
    for verb in ["verify", "submit"] {
        let hard = format!("{verb} randomx --key 0a --difficulty {} {}", u64::MAX, inputs(2));
        client.failure(&hard, 1, "InsufficientWork");
        client.failure(
            &format!("{verb} randomx --key 0a --difficulty 1 {}", inputs(33)),
            2,
            "Usage",
        );
    }
}

#[test]
fn v2_has_its_published_hash() {
    let [key, input] = ["test key 000", "This is a test"].map(hex::encode);
    let command = format!("randomx hash --algorithm v2 --key {key} --input {input}");
    let published = "22ec6b861b3eb23686b2efbad69513c967ecfce80983df66c9c5b4fbfb4cdb6f";
    assert_eq!(Client::offline().json(&command).text("hash"), published);
}

#[test]
fn proofs_and_jobs_use_v2_once_root_has_enabled_it() {
    let node = Node::start("--dev --instant-seal --randomx-engine reference");
    let client = node.client();
    let proof = "randomx --algorithm v2 --key 0a --input 00 --difficulty 1";
    let job = "job create --scheme randomx --algorithm v2 --key 0a --difficulty 2 --reward 5ASY --budget 15ASY";
    assert_eq!(client.json("randomx add-key 0a").0["algorithms"], json!(["v1"]));
    client.failure(&format!("submit {proof}"), 1, "VersionNotEnabled");
    client.failure(job, 1, "VersionNotEnabled");

    assert_eq!(client.json("randomx enable-v2").0["algorithms"], json!(["v1", "v2"]));
    let [submitted, verified] =
        ["submit", "verify"].map(|verb| client.json(&format!("{verb} {proof}")));
    assert_eq!(submitted.text("hash"), verified.text("hash"));
    client.json(job);
    assert_eq!(client.json("job mine 0 --signer //Bob").text("total_work"), "6");
    assert_eq!(client.json("job show 0").text("algorithm"), "v2");
}

#[test]
fn a_validator_holds_the_resident_keys_dataset_before_it_authors() {
    let mut node = Node::instant();
    let client = node.client();
    let batch = format!("submit randomx --key 0a --difficulty 1 {}", inputs(16));
    client.failure("randomx set-resident 0a", 1, "UnknownKey");
    client.json("randomx add-key 0a");
    let light = client.json(&batch);
    assert!(node.metric(DATASETS) == 0.0 && node.peak_memory() < 1_024);

    assert_eq!(client.json("randomx set-resident 0a").text("resident"), "0a");
    assert_eq!(paid_time(&client.json(&batch)), paid_time(&light));
    raw::end_notice(&node);
    node.restart("TERM");
    assert_eq!(node.metric(DATASETS), 1.0);
    let resident = client.json(&batch);
    assert_eq!(resident.0["hashes"], light.0["hashes"]);
    assert!(2 * paid_time(&resident) < paid_time(&light));

    assert!(!client.json("randomx clear-resident").has("resident"));
    assert_eq!(paid_time(&client.json(&batch)), paid_time(&light));
    client.failure("randomx clear-resident", 1, "NoResidentKey");
}
