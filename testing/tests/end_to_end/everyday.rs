//! `status`, `block` and `tx`.

use assay_runtime::VERSION;
use assay_testing::{Node, Record};
use serde_json::json;
use sp_keyring::Sr25519Keyring::{Alice, Bob};

fn event_names(extrinsic: &Record) -> Vec<String> {
    extrinsic.list("events").iter().map(|event| event.text("event").into()).collect()
}

#[test]
fn status_has_a_line_for_each_pallet_with_state() {
    let node = Node::instant();
    let client = node.client();
    let empty = client.json("status");
    assert_eq!(empty.number::<u32>("runtime_version"), VERSION.spec_version);
    assert_eq!(empty.get("validator_set").0, json!({"validators": 1}));
    assert!(!empty.flag("stalled") && !empty.has("sum_trie") && !empty.has("zcash_relay"));

    client.json("trie create");
    client.json(
        "job create --scheme equihash --params 48,5 --difficulty 1 --reward 1ASY --budget 2ASY",
    );
    let status = client.json("status");
    assert_eq!(status.number::<u64>("best"), node.height());
    assert_eq!(status.get("sum_trie").0, json!({"tries": 2}));
    assert_eq!(status.get("jobs").0, json!({"open": 1, "ended": 0}));
}

#[test]
fn a_block_shows_each_extrinsic_in_the_notation_that_call_takes() {
    let node = Node::instant();
    let client = node.client();
    let sent = client.json("account transfer //Bob 2ASY");
    let block = client.json("block");
    for name in [block.text("hash").to_owned(), sent.0["block"].to_string()] {
        assert_eq!(client.json(&format!("block {name}")), block);
    }

    let [inherent, transfer] = &block.list("extrinsics")[..] else { panic!("{block:?}") };
    assert_eq!((inherent.text("call"), inherent.has("signer")), ("Timestamp.set", false));
    assert_eq!(transfer.bytes("signer"), Alice.to_raw_public());
    for field in ["transaction", "fee"] {
        assert_eq!(transfer.text(field), sent.text(field));
    }
    let arguments = format!("{{ dest: Id ({}), value: 2000000000000 }}", Bob.to_account_id());
    assert_eq!((transfer.text("arguments"), transfer.text("outcome")), (&*arguments, "succeeded"));
    assert!(event_names(transfer).contains(&"Balances.Transfer".into()));

    let again = format!("call {}{}", transfer.text("call"), arguments.replace(' ', ""));
    assert_eq!(event_names(&client.json(&again)), event_names(transfer));
    assert!(client.json("block 0").list("extrinsics").is_empty());
    client.failure("block 99", 2, "UnknownBlock");
    client.failure(&format!("block {}", "ab".repeat(32)), 2, "UnknownBlock");
    client.failure("block latest", 2, "Usage");
}

#[test]
fn a_failure_within_a_batch_is_found_by_its_hash() {
    let node = Node::instant();
    let client = node.client();
    let calls = "System(remark{remark:0x1b5b}),SumTrie(destroy{id:7,max_pages:1})";
    let sent = client.failure(&format!("call Utility.batch{{calls:({calls})}}"), 1, "UnknownTrie");
    client.json("trie create");

    let search = format!("tx 0x{}", sent.text("transaction"));
    let found = client.json(&search);
    assert_eq!(found.0["block"], sent.0["block"]);
    assert_eq!((found.text("outcome"), found.text("code")), ("failed", "UnknownTrie"));
    assert!(found.text("arguments").contains("remark: 0x1b5b"), "{found:?}");
    let events = found.list("events");
    let interrupted = events.iter().find(|it| it.text("event") == "Utility.BatchInterrupted");
    assert!(interrupted.unwrap().text("fields").starts_with("{ index: 1,"));

    client.failure(&format!("{search} --blocks 1"), 1, "UnknownTransaction");
    client.failure(&format!("tx {}", "ab".repeat(32)), 1, "UnknownTransaction");
}
