//! The node's RandomX caches.

use assay_testing::{Client, Node, Record};
use serde_json::{Value, json};
use std::thread;

const ACTIVE_KEYS: [&str; 4] = ["01", "02", "03", "04"];
const BUILDS: &str = "assay_randomx_cache_builds_total";

fn submit_under(client: &Client, key: &str) -> Record {
    client.json(&format!("submit randomx --key {key} --input abcd --difficulty 1"))
}

/// The parameters of a dry run that repeats a transaction, on the state that it once met.
fn replay_of(node: &Node, receipt: &Record) -> Value {
    let hash = node.rpc("chain_getBlockHash", json!([receipt.0["block"]])).get("result");
    let block = node.rpc("chain_getBlock", json!([hash.0])).get("result").get("block");
    json!([block.list("extrinsics").last().unwrap().0, block.get("header").text("parentHash")])
}

#[test]
fn no_cache_is_built_twice_after_a_restart_and_amid_dry_runs_under_other_keys() {
    let mut node = Node::instant();
    let client = node.client();
    // The genesis state does not know its own hash, so a dry run on it cannot check a signature.
    client.json("trie create");
    let replays = ["0a", "0b"].map(|key| {
        let added = client.json(&format!("randomx add-key {key}"));
        // A dry run starts no block, so the key must be older than the state that it runs on.
        client.json("trie create");
        let receipts = [added, submit_under(&client, key)];
        client.json(&format!("randomx remove-key {key}"));
        receipts.map(|receipt| replay_of(&node, &receipt))
    });
    for key in ACTIVE_KEYS {
        client.json(&format!("randomx add-key {key}"));
    }
    client.failure("randomx add-key 05", 1, "TooManyKeys");

    node.restart("TERM");
    for replays in &replays {
        thread::scope(|scope| {
            scope.spawn(|| {
                for replay in replays.iter().cycle().take(8) {
                    assert_eq!(node.rpc("system_dryRun", replay.clone()).text("result"), "0x0000");
                }
            });
            for key in ACTIVE_KEYS.iter().cycle().take(8) {
                submit_under(&client, key);
            }
        });
    }
    assert_eq!(
        node.metric(BUILDS),
        6.0,
        "one build for each active key, and for each of the two others"
    );
    assert_eq!(node.metric("assay_randomx_hashes_total"), 24.0);
    assert!(node.metric("assay_randomx_hash_seconds_total") > 0.0);
}

#[test]
fn a_new_keys_cache_is_built_before_any_proof_needs_it() {
    let node = Node::instant();
    node.client().json("randomx add-key 01");
    node.wait_until(|node| node.metric(BUILDS) == 1.0);
    submit_under(&node.client(), "01");
    assert_eq!(node.metric(BUILDS), 1.0);
}
