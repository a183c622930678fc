//! The chain of runtime version 1.

use super::{DEV, Release, set_id, try_upgrade, write_rows};
use crate::raw;
use assay_testing::Node;
use sp_keyring::Sr25519Keyring::Alice;
use tempfile::TempDir;

/// Tries 0 to 4 are a sum trie, a plain one, a sealed one, an empty one and one that is being destroyed.
/// Jobs 0 to 3 are an open one of each scheme, a closed one and one that is being cleared.
const RELEASE: Release = Release {
    commit: "adf9aef",
    questions: &[
        "randomx keys",
        "trie root 0",
        "trie root 1",
        "trie root 2",
        "trie root 3",
        "trie root 4",
        "trie prove --id 0 --key key-7",
        "trie prove --id 1 --key key-7",
        "job show 0",
        "job show 1",
        "job show 2",
        "job show 3",
        "job prove 2 --signer //Bob",
    ],
    pallets: &["RandomX", "SumTrie", "Jobs"],
};

#[test]
fn the_chain_of_version_1_takes_todays_runtime_and_goes_on_finalising() {
    let folder = TempDir::new().unwrap();
    let node = RELEASE.start_node(folder.path());
    let client = node.client();
    RELEASE.upgrade(&node);
    RELEASE.assert_same_answers(&client);

    // Each thing still works, and what is new works on it.
    raw::as_root(&node, pallet_validator_set::Call::rotate_keys {});
    client.failure("trie set 2 late comer 1", 1, "Sealed");
    assert_eq!(client.json("trie set 0 late comer 1").text("count"), "301");
    assert_eq!(client.json("randomx retire-key 0a").byte_strings("retired"), [[0x0a]]);
    assert_eq!(
        client.json("job mine 1 --shares 1 --at-a-loss --signer //Bob").text("total_work"),
        "3"
    );
    client.json("job add-places 0 5");
    client.json("job clear 3");
    client.json("trie destroy 4 --wait finalized");
    assert_eq!(set_id(&node), 1);
    try_upgrade(&node);
}

#[test]
#[ignore = "writes the fixtures, with the release's programs in ASSAY_PROGRAMS"]
fn record_the_database() {
    let node = Node::start(DEV);
    let client = node.client();
    write_rows(&client);
    for command in [
        "randomx add-key 0a",
        "randomx add-key 0b",
        "trie create",
        "trie create --plain",
        "trie create",
        "trie create",
        "trie create",
        "trie import 0 rows.csv",
        "trie import 1 rows.csv",
        "trie set 2 alice savings 250",
        "trie seal 2",
        "trie import 4 rows.csv",
    ] {
        client.json(command);
    }
    raw::submit(&node, Alice, pallet_sum_trie::Call::destroy { id: 4, max_pages: 1 });

    let equihash = "equihash --params 48,5";
    let jobs = [(equihash, 100), ("randomx --key 0a", 100), (equihash, 10), (equihash, 10)];
    for (id, (scheme, budget)) in jobs.into_iter().enumerate() {
        client.json(&format!(
            "job create --scheme {scheme} --difficulty 1 --reward 5 --budget {budget}"
        ));
        client.json(&format!("job mine {id} --shares 2 --threads 1 --signer //Bob"));
    }
    client.json("job close 2");
    client.json("job close 3");
    raw::end_retention(&node, 3);
    raw::submit(&node, Alice, pallet_jobs::Call::clear { id: 3, max_items: 0 });
    RELEASE.record(node, &client);
}
