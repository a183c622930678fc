//! A runtime upgrade on a running chain.

use crate::{calls::next_runtime, raw};
use assay_runtime::VERSION;
use assay_testing::Node;
use serde_json::json;
use sp_core::bytes::to_hex;

#[test]
fn set_code_keeps_every_trie_job_and_key() {
    let node = Node::instant();
    let client = node.client();
    for command in [
        "randomx add-key 0a",
        "trie create",
        "trie set 0 alice savings 250",
        "trie set 0 bob checking 750",
        "job create --scheme randomx --key 0a --difficulty 2 --reward 5ASY --budget 15ASY",
        "job mine 0 --shares 2 --signer //Bob",
    ] {
        client.json(command);
    }
    let stored = || {
        ["RandomX", "SumTrie", "Jobs"].map(|pallet| {
            let prefix = to_hex(&sp_io::hashing::twox_128(pallet.as_bytes()), false);
            node.rpc("state_getPairs", json!([prefix])).get("result").0
        })
    };
    let answers = || {
        ["randomx keys", "trie prove --id 0 --key bob", "job show 0"].map(|it| client.json(it).0)
    };
    let before = (stored(), answers());

    raw::as_root(&node, frame_system::Call::set_code { code: next_runtime() });
    // The new code runs from the next block on.
    client.json("submit randomx --key 0a --input 00 --difficulty 1");
    let version = node.rpc("state_getRuntimeVersion", json!([])).get("result");
    assert_eq!(version.0["specVersion"], VERSION.spec_version + 1);
    assert_eq!((stored(), answers()), before);

    client.failure("randomx remove-key 0a", 1, "KeyInUse");
    assert_eq!(client.json("job mine 0 --signer //Bob").text("total_work"), "6");
    assert_eq!(client.json("trie set 0 carol savings 1").text("sum"), "1001");
}
