//! Finality through a dead validator, a fork and a change of keys.

use super::{join, join_chain, new_chain};
use crate::raw;
use assay_testing::Node;
use frame_support::storage::storage_prefix;
use serde_json::json;
use sp_keyring::Sr25519Keyring::{Alice, Bob, Dave};
use tempfile::TempDir;

/// The set whose votes the node counts. None while its voter starts.
fn set_id(node: &Node) -> Option<u64> {
    node.rpc("grandpa_roundState", json!([])).0["result"]["setId"].as_u64()
}

/// Waits until each of `nodes` has finalised a block that none has yet, and the same one.
fn agree_on_a_new_block(nodes: &[&Node]) {
    let number = nodes.iter().map(|node| node.height()).max().unwrap() + 1;
    for node in nodes {
        node.wait_until(|node| node.finalized_height() >= number);
        assert_eq!(raw::hash_at(node, number), raw::hash_at(nodes[0], number));
    }
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh network"]
fn root_replaces_a_dead_validator_and_finality_resumes() {
    let alice = join("--alice", &[]);
    let bob = join("--bob", &[&alice]);
    let mut charlie = join("--charlie", &[&alice, &bob]);
    let dave = join("--validator", &[&alice, &bob]);
    dave.wait_until(|node| node.finalized_height() > 0);
    let client = alice.client();
    client.failure("validator force-change --remove //Charlie", 1, "NotStalled");
    charlie.stop("KILL");
    client.failure("validator add //Dave", 1, "NoKeys");
    dave.client().json("validator register-keys --signer //Dave");

    // This much gives Dave the slots, but needs Charlie's vote to give him the votes.
    client.json("validator add //Dave");
    let removed = client.json("validator remove //Charlie");
    assert_eq!(removed.byte_strings("planned"), [Alice, Bob, Dave].map(|it| it.to_raw_public()));
    let (finalized, changed_at) = (alice.finalized_height(), alice.height() + 1);
    alice.wait_until(|node| node.height() >= changed_at + 3);
    assert_eq!((alice.finalized_height(), set_id(&alice)), (finalized, Some(0)));
    let listed = client.json("validator list");
    assert_eq!(listed.get("validators"), removed.get("planned"));
    assert_eq!(listed.number::<u64>("finalized"), finalized);

    // The change that was never finalised is all that there is to force.
    client.json("validator force-change --delay 2");
    agree_on_a_new_block(&[&alice, &bob, &dave]);
    let key = storage_prefix(b"Grandpa", b"CurrentSetId");
    assert_eq!((set_id(&dave), raw::read(&dave, &key, dave.height())), (Some(1), 1_u64));

    charlie.resume();
    agree_on_a_new_block(&[&alice, &charlie]);
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh network"]
fn a_fork_heals_and_a_newcomer_warp_syncs_past_a_change_of_keys() {
    let alice = join("--alice", &[]);
    let bob = join("--bob", &[&alice]);
    let charlie = join("--charlie --force-authoring", &[]);
    alice.client().json("trie create --signer //Dave");
    charlie.client().json("randomx add-key 0c");
    assert_ne!(raw::hash_at(&alice, 1), raw::hash_at(&charlie, 1));
    assert!(alice.client().json("randomx keys").list("keys").is_empty());

    for peer in [&alice, &bob] {
        assert!(!charlie.rpc("system_addReservedPeer", json!([peer.address()])).has("error"));
    }
    agree_on_a_new_block(&[&alice, &bob, &charlie]);
    // Whichever side lost, its transaction comes back.
    for command in ["submit randomx --key 0c --input 00 --difficulty 1", "trie set 0 after fork 1"]
    {
        let arguments = format!("{command} --signer //Dave");
        alice.wait_until(|node| node.client().run(&arguments, &[]).code == 0);
    }

    bob.client().json("validator register-keys --signer //Bob");
    alice.client().json("validator rotate-keys");
    alice.wait_until(|node| set_id(node) == Some(1));
    agree_on_a_new_block(&[&alice, &bob, &charlie]);
    assert!(alice.rpc("grandpa_proveFinality", json!([1])).has("result"));

    let newcomer = join("--sync warp", &[&alice, &bob, &charlie]);
    newcomer.wait_until(|node| node.log().contains("Warp sync is complete"));
    agree_on_a_new_block(&[&alice, &newcomer]);
    assert_eq!(newcomer.client().json("trie root 0").text("sum"), "1");
}

/// Makes the first validator of four go its own way, and returns it with the other three.
fn partitioned_network(folder: &TempDir) -> (Node, [Node; 3]) {
    let chain = &new_chain(folder, 4);
    let bob = join_chain(chain, "--bob", &[]);
    let charlie = join_chain(chain, "--charlie", &[&bob]);
    let dave = join_chain(chain, "--dave", &[&bob, &charlie]);
    (join_chain(chain, "--alice --force-authoring", &[]), [bob, charlie, dave])
}

#[test]
#[ignore = "takes minutes: scripts/release-check.sh network"]
fn a_change_that_is_forced_on_a_lost_fork_never_reaches_the_healthy_chain() {
    let folder = TempDir::new().unwrap();
    let (alone, majority) = partitioned_network(&folder);
    alone.wait_until(|node| node.height() >= 6);
    let others = "--remove //Bob --remove //Charlie --remove //Dave";
    alone.client().json(&format!("validator force-change {others}"));

    for peer in &majority {
        assert!(!alone.rpc("system_addReservedPeer", json!([peer.address()])).has("error"));
    }
    // Two rounds of slots, in which every validator could include the transaction.
    let later = majority[0].height() + 8;
    alone.wait_until(|node| node.finalized_height() >= later);
    assert_eq!(alone.client().json("validator list").list("validators").len(), 4);
    assert_eq!(raw::nonce(&alone, Alice), 0);
}
