//! Sending when something else goes wrong.

use crate::{calls, raw};
use assay_testing::{Node, Record};
use sp_keyring::Sr25519Keyring::Alice;
use std::{collections::BTreeSet, thread};

#[test]
fn calls_that_one_signer_makes_at_once_all_succeed() {
    let node = Node::instant();
    let client = node.client();
    let create = || client.json("trie create").number("id");
    let ids: BTreeSet<u64> = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(create)).map(|thread| thread.join().unwrap()).into()
    });
    assert_eq!((ids, raw::nonce(&node, Alice)), ((0..8).collect(), 8));
}

#[cfg(target_os = "linux")]
#[test]
fn a_transaction_is_named_when_the_output_cannot_be_written() {
    let node = Node::instant();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = node.client().command("trie create --json").stdout(full).output().unwrap();
    assert_eq!(run.status.code(), Some(3));

    let echoed = Record::parse(String::from_utf8_lossy(&run.stderr).lines().next().unwrap());
    let sent = raw::block_at(&node, echoed.number("block")).extrinsics.pop().unwrap();
    let hash = codec::Encode::using_encoded(&sent, sp_io::hashing::blake2_256);
    assert_eq!((echoed.number("id"), echoed.array("transaction")), (0, hash));
}

#[test]
fn a_call_is_found_in_a_block_of_five_mebibytes() {
    const LARGE: usize = 3_900_000;
    let node = Node::start("--dev --no-hardware-benchmarks --pool-kbytes 200000");
    // Root's calls are operational, and may take the part of a block that others may not.
    let operational =
        frame_system::Call::set_storage { items: vec![(vec![1], vec![0; 1_335_000])] };
    // Both wait for the client's transaction, and follow it into its block.
    for (nonce, call) in [(1, calls::remark(LARGE)), (2, calls::sudo(operational))] {
        let reply = raw::send(&node, Alice, nonce, call);
        assert!(reply.has("result"), "{reply:?}");
    }
    let created = node.client().json("trie create");
    let reply = node
        .rpc("chain_getBlock", serde_json::json!([raw::hash_at(&node, created.number("block"))]));
    assert!(reply.0.to_string().len() > 10_400_000);
}
