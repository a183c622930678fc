//! The chain of runtime version 2, and the files that its client wrote.

use super::{DEV, Release, set_id, try_upgrade, write_rows};
use crate::raw;
use assay_formats::relay_proof::ProofFile;
use assay_monero::{Network, synthetic};
use assay_runtime::Runtime;
use assay_testing::{Client, Node};
use frame_support::instances::Instance1;
use std::{fs, path::Path};
use tempfile::TempDir;

/// Trie 0 is paged and trie 1 witnessed. Jobs 0 and 1 are open, and the second uses the resident key.
const RELEASE: Release = Release {
    commit: "32d9b40",
    questions: &[
        "randomx keys",
        "trie list",
        "trie prove --id 0 --key key-7",
        "trie prove --id 1 --store witnessed.store --key key-7",
        "trie root --store local.store",
        "trie get key-7 --store local.store",
        "trie prove --store local.store --key late",
        "job show 0",
        "job show 1",
        "relay status zcash",
        "relay status monero",
        "snapshot list",
        "snapshot list 0",
        "snapshot check receipt.json --series 0 --index 0 --key key-0",
        "snapshot sample snapshot --count 5 --seed 5eed",
    ],
    pallets: &["RandomX", "SumTrie", "Jobs", "Snapshots", "ZcashRelay", "MoneroRelay", "Session"],
};
const BUILD_SNAPSHOT: &str = "snapshot build rows.csv --asset BTC --salt-file salt";
/// What the relays' small test chains can show.
const ON_REGTEST: &str = "--network regtest --max-age 4000000000 --confirmations";

fn check_files(client: &Client) {
    RELEASE.assert_same_answers(client);
    let sample = "snapshot check-sample sample.json --count 5 --seed 5eed --series 0 --index 0";
    assert_eq!(client.json(sample).list("rows").len(), 5);
}

fn check_relay_proofs(client: &Client) {
    let payment = client.json(&format!("relay check zcash zcash-proof.json {ON_REGTEST} 6"));
    assert_eq!(payment.text("amount"), "150000000");
    let transaction = client.json(&format!("relay check monero monero-proof.json {ON_REGTEST} 3"));
    assert_eq!(transaction.number::<u32>("height"), 1_001);
}

#[test]
fn the_chain_and_the_files_of_version_2_take_todays_programs() {
    let folder = TempDir::new().unwrap();
    let node = RELEASE.start_node(folder.path());
    let client = node.client();
    RELEASE.unpack("files.tar.gz", client.folder());
    check_files(&client);
    // Version 2 has the relays' answers in another form.
    client.failure(&format!("relay check zcash zcash-proof.json {ON_REGTEST} 6"), 3, "NodeError");
    for command in ["job mine 0", "job serve 0 --listen 127.0.0.1:0"] {
        let message = client.message(&format!("{command} --signer //Bob"), 3, "NodeError");
        assert!(message.contains("shares of layout 1"), "{message}");
    }
    RELEASE.upgrade(&node);
    check_files(&client);
    check_relay_proofs(&client);

    // The salt gives the same root again, and the series has that snapshot already.
    let rebuilt = client.json(&format!("{BUILD_SNAPSHOT} --label first --out rebuilt"));
    let published = client.json("snapshot publish snapshot --series 0");
    assert_eq!((published.text("root"), published.number("index")), (rebuilt.text("root"), 0));

    assert_eq!(client.json("trie set local later v 2 --store local.store").text("sum"), "44853");
    assert_eq!(client.json("trie set 1 later v 2 --store witnessed.store").text("sum"), "44853");
    assert_eq!(client.json("relay submit monero next-header.txt").number::<u32>("height"), 1_004);
    for id in 0..2 {
        let mined = client.json(&format!("job mine {id} --shares 1 --signer //Bob"));
        assert_eq!(mined.text("total_work"), "3");
    }
    client.json("validator rotate-keys");
    let changed = node.height() + 2;
    node.wait_until(|node| node.finalized_height() >= changed);
    assert_eq!(set_id(&node), 2);
    try_upgrade(&node);
}

fn start_zcash_relay(client: &Client) {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/relay");
    let read = |name| fs::read(example.join(name)).unwrap();
    client.write("checkpoint.txt", read("checkpoint.txt"));
    client.write("headers.txt", read("headers.txt"));
    client.write("zcash-proof.json", read("payment.json"));
    client.json("relay start zcash --headers checkpoint.txt --network regtest --height 111");
    client.json("relay submit zcash headers.txt");
}

fn start_monero_relay(node: &Node, client: &Client) {
    let mut builder = synthetic::Builder::new(1_000, 1_700_000_000);
    let checkpoint = builder.checkpoint(Network::regtest());
    raw::as_root(node, pallet_monero_relay::Call::<Runtime, Instance1>::start { checkpoint });

    let (mut proof, block) = synthetic::proof(1_001, [0; 32], 2).unwrap();
    let transactions = block.transactions.try_into().unwrap();
    let mut headers = Vec::new();
    for height in 1_001..=1_004 {
        let header = builder.next(builder.tip().time + 120, block.merkle_root, transactions);
        headers.push(hex::encode(header.unwrap()));
        if height == proof.height {
            proof.block = builder.tip().id;
        }
    }
    client.write("monero-proof.json", serde_json::to_string(&proof.to_json().unwrap()).unwrap());
    client.write("next-header.txt", headers.pop().unwrap());
    client.write("headers.txt", headers.join("\n"));
    client.json("relay submit monero headers.txt");
}

#[test]
#[ignore = "writes the fixtures, with the release's programs in ASSAY_PROGRAMS"]
fn record_the_chain_and_the_files() {
    let node = Node::start(DEV);
    let client = node.client();
    write_rows(&client);
    for command in [
        "randomx add-key 0a",
        "randomx set-resident 0a",
        "validator register-keys --signer //Bob",
        "validator rotate-keys",
        "trie create",
        "trie import 0 rows.csv",
        "trie create --witnessed",
        "trie import 1 rows.csv --store witnessed.store",
        "trie set 1 late comer 1 --store witnessed.store",
        "trie build rows.csv --store local.store",
        "trie set local late comer 1 --store local.store",
        &format!("{BUILD_SNAPSHOT} --label first --out snapshot"),
        "snapshot publish snapshot",
        &format!("{BUILD_SNAPSHOT} --label second --out second"),
        "snapshot publish second --series 0",
    ] {
        client.json(command);
    }
    for (id, scheme) in ["equihash --params 48,5", "randomx --key 0a"].into_iter().enumerate() {
        client.json(&format!(
            "job create --scheme {scheme} --difficulty 1 --reward 1ASY --budget 9ASY"
        ));
        client.json(&format!("job mine {id} --shares 2 --threads 1 --signer //Bob"));
    }
    start_zcash_relay(&client);
    start_monero_relay(&node, &client);

    let receipts = fs::read_to_string(client.folder().join("snapshot/receipts.jsonl")).unwrap();
    client.write("receipt.json", receipts.lines().next().unwrap());
    let sample = client.run("snapshot sample snapshot --count 5 --seed 5eed", &[]);
    client.write("sample.json", sample.output);
    RELEASE.record(node, &client);
    let files = "rows.csv local.store witnessed.store salt snapshot receipt.json sample.json \
                 zcash-proof.json monero-proof.json next-header.txt";
    RELEASE.pack("files.tar.gz", client.folder(), &Vec::from_iter(files.split_whitespace()));
}
