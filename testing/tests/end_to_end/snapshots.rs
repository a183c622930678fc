//! Publishing snapshots, and checking their receipts and samples against the chain.

use crate::raw;
use assay_runtime::RuntimeCall;
use assay_sum_trie::Root;
use assay_testing::{Client, Node, Record};
use codec::{Decode, Encode};
use sp_keyring::Sr25519Keyring::Alice;
use std::fs;

const SNAPSHOTS_PALLET: u8 = 29;
const YEAR: u64 = 365 * 24 * 60 * 60;

/// Builds a snapshot of one person's row in the folder `out`.
fn build(client: &Client, out: &str, key: &str, flags: &str) -> Record {
    client.write("export.csv", format!("key,weight\n{key},100\n"));
    client.json(&format!("snapshot build export.csv --out {out} --salt-file salt {flags}"))
}

/// The series and the index that `snapshot publish` reports.
#[track_caller]
fn publish(client: &Client, arguments: &str) -> (u64, u32) {
    let published = client.json(&format!("snapshot publish {arguments}"));
    (published.number("series"), published.number("index"))
}

/// Sends a call of the pallet as another program would, with none of the client's checks.
fn send_unchecked(node: &Node, call_index: u8, arguments: impl Encode) {
    let call = (SNAPSHOTS_PALLET, call_index, arguments).encode();
    raw::submit(node, Alice, RuntimeCall::decode(&mut &call[..]).unwrap());
}

fn open_unchecked(node: &Node, retention: u64) {
    send_unchecked(node, 0, retention);
}

fn publish_unchecked(node: &Node, series: u64, built: &Record, decimals: i8) {
    let root = Root::from_bytes(&built.bytes("root")).unwrap();
    send_unchecked(node, 1, (series, root, built.text("label"), built.text("asset"), decimals));
}

#[test]
fn each_asset_gets_one_series_however_often_it_is_published() {
    let node = Node::instant();
    let client = node.client();
    build(&client, "btc-may", "ada", "--asset BTC --label May");
    build(&client, "btc-june", "ada", "--asset BTC --label June --decimals 2");
    build(&client, "eth-may", "ada", "--asset ETH --label May");
    assert_eq!(publish(&client, "btc-may --signer //Bob"), (0, 0));

    for _ in 0..2 {
        let places = ["btc-may", "eth-may", "btc-june"].map(|folder| publish(&client, folder));
        assert_eq!(places, [(1, 0), (2, 0), (1, 1)]);
        assert_eq!(publish(&client, "btc-may --series 1"), (1, 0));
        assert_eq!(raw::nonce(&node, Alice), 5);
    }
}

#[test]
fn assets_without_a_name_share_a_series_only_if_they_share_their_decimals() {
    let node = Node::instant();
    let client = node.client();
    let places = [("a", 8), ("b", 9), ("c", 8)].map(|(label, decimals)| {
        build(&client, label, "ada", &format!("--label {label} --decimals {decimals}"));
        publish(&client, label)
    });
    assert_eq!(places, [(0, 0), (1, 0), (0, 1)]);
}

#[test]
fn a_series_that_a_killed_run_opened_is_used() {
    let node = Node::instant();
    let client = node.client();
    build(&client, "out", "ada", "--asset BTC");
    open_unchecked(&node, 0);
    open_unchecked(&node, YEAR);
    assert_eq!(publish(&client, "out"), (1, 0));
    assert_eq!(client.json("snapshot list").list("series").len(), 2);
}

#[test]
fn a_snapshot_that_does_not_belong_in_a_series_costs_nothing() {
    let node = Node::instant();
    let client = node.client();
    build(&client, "may", "ada", "--asset BTC --label May");
    build(&client, "june", "ada", "--asset BTC --label June");
    build(&client, "eth", "ada", "--asset ETH --label June");
    build(&client, "rival", "bob", "--asset BTC --label May");
    build(&client, "finer", "bob", "--asset BTC --label May --decimals 2");
    build(&client, "alike", "bob", "--asset BTC --label may\u{200b}");
    publish(&client, "may");
    for (arguments, code, named) in [
        ("eth --series 0", "UnitMismatch", "\"BTC\""),
        ("rival", "ConflictingSnapshot", "--label"),
        ("rival --series 0", "ConflictingSnapshot", "\"May\""),
        ("alike", "ConflictingSnapshot", "snapshot 0"),
        ("finer", "ConflictingSnapshot", "snapshot 0"),
        ("june --retention-days 730", "RetentionMismatch", "365 days"),
        ("june --series 0 --signer //Bob", "NotOwner", "series 0"),
    ] {
        let refusal = client.failure(&format!("snapshot publish {arguments}"), 1, code);
        assert!(refusal.get("error").text("message").contains(named), "{refusal:?}");
        assert!(!refusal.has("transaction"));
    }
    assert_eq!(raw::nonce(&node, Alice), 2);
}

#[test]
fn a_second_series_of_an_asset_is_opened_and_chosen_only_by_name() {
    let node = Node::instant();
    let client = node.client();
    for month in ["May", "June", "July"] {
        build(&client, month, "ada", &format!("--asset BTC --label {month}"));
    }
    publish(&client, "May");
    for _ in 0..2 {
        assert_eq!(publish(&client, "June --new-series --retention-days 730"), (1, 0));
    }
    assert!(client.message("snapshot publish July", 2, "Usage").contains("--series"));
    assert_eq!(publish(&client, "July --series 1"), (1, 1));
}

#[test]
fn two_roots_for_one_label_pass_only_by_their_index() {
    let node = Node::instant();
    let client = node.client();
    for (series, label) in [(0, "May"), (1, "")] {
        open_unchecked(&node, YEAR);
        let folder = |key| format!("{key}{series}");
        let check = |key| {
            format!("snapshot check {}/receipts.jsonl --key {key} --series {series}", folder(key))
        };
        let flags = format!("--asset BTC --label={label}");
        let [ada, bob] = ["ada", "bob"].map(|key| build(&client, &folder(key), key, &flags));
        publish_unchecked(&node, series, &ada, 0);
        assert_eq!(client.json(&check("ada")).text("amount"), "100");

        publish_unchecked(&node, series, &bob, 0);
        let nonce = raw::nonce(&node, Alice);
        for (index, key) in [(0, "ada"), (1, "bob")] {
            let check = check(key);
            assert!(client.message(&check, 1, "ConflictingSnapshot").contains("--index"));
            client.failure(&format!("{check} --submit"), 1, "ConflictingSnapshot");
            client.failure(&format!("{check} --index {}", 1 - index), 1, "UnknownSnapshot");
            let checked = client.json(&format!("{check} --index {index}"));
            assert_eq!(checked.number::<u32>("index"), index);
        }
        assert_eq!(raw::nonce(&node, Alice), nonce);
    }
}

#[test]
fn receipts_and_samples_are_held_against_the_key_and_the_published_unit() {
    let node = Node::instant();
    let client = node.client();
    let built = build(&client, "out", "ada", "--asset BTC");
    publish(&client, "out");
    // This series counts the same 100 as satoshi.
    open_unchecked(&node, YEAR);
    publish_unchecked(&node, 1, &built, 8);
    client.write("sample", client.run("snapshot sample out --count 3 --seed 01", &[]).output);
    let receipt = "snapshot check out/receipts.jsonl --submit";
    let sample = "snapshot check-sample sample --count 3 --seed 01";

    let nonce = raw::nonce(&node, Alice);
    client.failure(&format!("{receipt} --series 0 --key bob"), 1, "ClaimMismatch");
    client.failure(&format!("{sample} --series 0"), 2, "Usage");
    for check in [format!("{receipt} --key ada"), format!("{sample} --index 0")] {
        client.failure(&format!("{check} --series 1"), 1, "UnitMismatch");
        client.failure(&format!("{check} --series 0 --asset ETH"), 1, "UnitMismatch");
    }
    assert_eq!(raw::nonce(&node, Alice), nonce);

    let submitted = client.json(&format!("{receipt} --series 0 --key ada"));
    assert_eq!(submitted.list("transactions").len(), 2);
    assert_eq!(client.json(&format!("{sample} --series 0 --index 0")).list("rows").len(), 3);
}

#[test]
fn a_folder_with_its_manifest_beside_the_receipts_is_published() {
    let node = Node::instant();
    let client = node.client();
    let built = build(&client, "out", "ada", "--asset BTC");
    let out = client.folder().join("out");
    fs::rename(out.join("public/snapshot.json"), out.join("snapshot.json")).unwrap();
    fs::remove_dir_all(out.join("public")).unwrap();
    assert_eq!(client.json("snapshot publish out").text("root"), built.text("root"));
}
