//! Sending when something else goes wrong.

use crate::{calls, raw};
use assay_runtime::config::EXISTENTIAL_DEPOSIT;
use assay_testing::{Client, Node, Record};
use sp_keyring::Sr25519Keyring::{Alice, One};
use std::{collections::BTreeSet, thread};

const SUBMIT_LEAVES: &str = "snapshot check out/receipts.jsonl --series 0 --key ada --submit";

/// Publishes a snapshot of one row, whose receipt takes eight transactions to submit.
fn publish_eight_leaves(client: &Client) {
    client.write("export.csv", "key,weight\nada,1000000\n");
    client.json("snapshot build export.csv --out out --salt-file salt --split 8");
    client.json("snapshot publish out");
}

fn last_transaction_in(node: &Node, block: u64) -> [u8; 32] {
    let sent = raw::block_at(node, block).extrinsics.pop().unwrap();
    codec::Encode::using_encoded(&sent, sp_io::hashing::blake2_256)
}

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
    let client = node.client();
    let echo_of = |command: &str| {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = client.command(&format!("{command} --json")).stdout(full).output().unwrap();
        assert_eq!(run.status.code(), Some(3));
        Record::parse(String::from_utf8_lossy(&run.stderr).lines().next().unwrap())
    };
    let is_on_chain = |receipt: &Record| {
        last_transaction_in(&node, receipt.number("block")) == receipt.array("transaction")
    };
    let created = echo_of("trie create");
    assert!(created.0["id"] == 0 && is_on_chain(&created), "{created:?}");

    publish_eight_leaves(&client);
    let receipts = echo_of(SUBMIT_LEAVES).list("transactions");
    assert!(receipts.len() == 8 && receipts.iter().all(is_on_chain), "{receipts:?}");
}

#[test]
fn a_signer_who_runs_out_is_told_which_transactions_succeeded() {
    let node = Node::instant();
    let client = node.client();
    publish_eight_leaves(&client);
    let fee: u128 = client.json(SUBMIT_LEAVES).list("transactions")[0].number("fee");
    let funded = client.json(&format!("account transfer //One {}", EXISTENTIAL_DEPOSIT + 4 * fee));

    let run = client.run(&format!("{SUBMIT_LEAVES} --signer //One"), &[]);
    let sent = u64::from(raw::nonce(&node, One));
    assert!(run.code == 1 && (1..8).contains(&sent), "{run:?}");
    for offset in 1..=sent {
        let hash = last_transaction_in(&node, funded.number::<u64>("block") + offset);
        assert!(run.errors.contains(&hex::encode(hash)), "{run:?}");
    }
}

#[test]
fn a_call_is_found_in_a_block_of_five_mebibytes() {
    const LARGE: usize = 3_900_000;
    let node = Node::start("--dev --pool-kbytes 200000");
    // Root's calls are operational, and may take the part of a block that others may not.
    let operational =
        frame_system::Call::set_storage { items: vec![(vec![1], vec![0; 1_335_000])] };
    // Both wait for the client's transaction, and follow it into its block.
    for (nonce, call) in [(1, calls::remark(LARGE)), (2, calls::sudo(operational))] {
        let reply = raw::send(&node, Alice, nonce, call);
        assert!(reply.has("result"), "{reply:?}");
    }
    // The pool's view of a block that is made meanwhile can lack the second.
    let settled = node.height() + 2;
    node.wait_until(|node| node.height() >= settled);
    let created = node.client().json("trie create");
    let reply = node
        .rpc("chain_getBlock", serde_json::json!([raw::hash_at(&node, created.number("block"))]));
    assert!(reply.0.to_string().len() > 10_400_000);
}

#[test]
fn any_call_is_sent_from_its_text_or_its_encoding() {
    let node = Node::instant();
    let client = node.client();
    let priced = client.json("call SumTrie.create{format:Sum()} --dry-run");
    assert!(priced.number::<u64>("proof_size") > 0 && !priced.has("transaction"));
    assert!(client.json("trie list").list("tries").is_empty());

    let sent = client.json("call SumTrie.create{format:Sum()}");
    assert!(sent.list("events").iter().any(|it| it.text("event") == "SumTrie.Created"));
    assert!(sent.number::<u128>("fee") <= priced.number("fee"));
    assert!(sent.number::<u64>("ref_time") <= priced.number("ref_time"));
    client.json(&format!("call 0x{}", hex::encode(codec::Encode::encode(&calls::remark(5)))));
    client.json("call RandomX.add_key{key:0x0a} --sudo");

    client.failure("call RandomX.add_key{key:0x0a} --sudo", 1, "KeyAlreadyActive");
    client.failure("call RandomX.add_key{key:0x0b}", 1, "CallFailed");
    for batch in ["batch", "force_batch"] {
        let call = format!("call Utility.{batch}{{calls:(SumTrie(destroy{{id:7,max_pages:1}}))}}");
        client.failure(&call, 1, "UnknownTrie");
    }
    for wrong in ["SumTrie", "SumTrie.make()", "SumTrie.create{form:1}", "0xff"] {
        client.failure(&format!("call {wrong}"), 2, "InvalidCall");
    }
}
