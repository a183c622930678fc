//! Tries on chain.

use crate::paid_time;
use assay_testing::{Client, Node, Record, vector_tests, vectors};
use std::{fmt::Write, ops::Range};

pub fn table(rows: Range<u64>, weight: u64) -> String {
    rows.fold("key,value,weight\n".into(), |mut text, row| {
        writeln!(text, "key-{row},value-{row},{weight}").unwrap();
        text
    })
}

/// Proves a question about trie 0, and has both the client and the chain check the statement.
fn prove_and_verify(client: &Client, question: &str, answer: &str) -> Record {
    let proof = client.json(&format!("trie prove --id 0 {question}"));
    client.write("proof.json", proof.0.to_string());
    let verify = format!("trie verify proof.json --root {} {question}{answer}", proof.text("root"));
    paid_time(&client.json(&format!("{verify} --submit")));
    client.json(&verify)
}

vector_tests!(
    fn roots_on_chain_equal_the_go_librarys() {
        let node = Node::instant();
        let client = node.client();
        for case in
            vectors("trie-cases").iter().filter(|case| case.text("value_hasher") == "sha256")
        {
            let create =
                if case.text("kind") == "sum" { "trie create" } else { "trie create --plain" };
            let id: u64 = client.json(create).number("id");
            let ops = case.list("ops");
            for op in &ops {
                // The prefix keeps an empty key or value from vanishing between two spaces.
                let command = match op.text("op") {
                    "update" => format!(
                        "trie set {id} --hex 0x{} 0x{} {}",
                        op.text("key"),
                        op.text("value"),
                        op.text("weight")
                    ),
                    _ => format!("trie remove {id} --hex 0x{}", op.text("key")),
                };
                if op.has("found") && !op.flag("found") {
                    client.failure(&command, 1, "LeafNotFound");
                } else if case.flag("overflow") && Some(op) == ops.last() {
                    client.failure(&command, 1, "SumOverflow");
                } else {
                    assert_eq!(
                        client.json(&command).text("root"),
                        op.text("root"),
                        "{}",
                        case.text("name")
                    );
                }
            }
            let is_same = client.json(&format!("trie root {id}")).text("root") == case.text("root");
            assert_eq!(is_same, !case.flag("overflow"));
        }
    }
);

#[test]
fn a_trie_lives_from_creation_to_a_full_refund() {
    let node = Node::instant();
    let client = node.client();
    assert_eq!(client.json("trie create").0["id"], 0);
    let first = client.json("trie set 0 alice 0xAB12 250");
    client.json("trie set 0 bob b 750");
    client.json("trie set 0 carol c 1");
    let last = client.json("trie remove 0 carol");
    assert_eq!((last.text("sum"), last.text("count")), ("1000", "2"));
    client.write("same.csv", "key,value,weight\nbob,b,750\nalice,0xAB12,250\n");
    assert_eq!(client.json("trie build same.csv").text("root"), last.text("root"));

    let height = node.height();
    client.failure("trie set 0 alice checking", 2, "Usage");
    client.write("header.csv", "key,value,weight\n");
    client.failure("trie import 0 header.csv --replace", 2, "InvalidTable");
    assert_eq!(node.height(), height);

    let alice = prove_and_verify(&client, "--key alice", " --value 0xAB12 --any-weight");
    assert_eq!(alice.text("weight"), "250");
    assert!(!prove_and_verify(&client, "--key carol", " --absent").flag("member"));
    assert!(
        prove_and_verify(&client, &format!("--closest {}", "00".repeat(32)), "").flag("member")
    );
    assert_eq!(prove_and_verify(&client, "--at-weight 500", "").text("weight"), "750");
    client.failure("trie prove --id 0 --at-weight 1000", 1, "PositionOutOfRange");
    let earlier = client.json(&format!("trie prove --id 0 --key bob --at {}", first.0["block"]));
    assert_eq!((earlier.text("root"), earlier.flag("member")), (first.text("root"), false));

    client.failure("trie set 0 alice a 1 --signer //Bob", 1, "NotOwner");
    client.failure(&format!("trie seal 0 --root {}", first.text("root")), 1, "UnexpectedRoot");
    client.json(&format!("trie seal 0 --root {}", last.text("root")));
    client.failure("trie set 0 alice a 1", 1, "Sealed");
    assert!(client.json("trie destroy 0").number::<u128>("refunded") > 0);
    client.failure("trie root 0", 1, "UnknownTrie");

    client.json("trie create --plain");
    let set = client.json("trie set 1 alice savings");
    client.write("plain.csv", "key,value\nalice,savings\n");
    assert_eq!(client.json("trie build plain.csv --plain").text("root"), set.text("root"));
}

#[test]
fn an_import_merges_survives_an_interruption_and_costs_what_it_foretold() {
    let node = Node::instant();
    let client = node.client();
    client.json("trie create");
    let empty_deposit: u128 = client.json("trie destroy 0").number("refunded");
    client.json("trie create");
    client.write("all.csv", table(0..30_000, 2));
    client.write("some.csv", table(0..3_000, 1));
    client.write("bad.csv", table(0..30_000, 2) + "key-7,again,1\n");

    let height = node.height();
    assert!(client.message("trie import 1 bad.csv", 2, "DuplicateKey").contains("line 30002"));
    client.failure("trie import 1 all.csv --signer //Bob", 1, "NotOwner");
    let (foretold, built) =
        (client.json("trie import 1 all.csv --dry-run"), client.json("trie build all.csv"));
    assert_eq!((foretold.text("root"), node.height()), (built.text("root"), height));
    assert!(foretold.number::<u64>("blocks") > 0 && foretold.number::<u128>("fees") > 0);

    client.json("trie import 1 some.csv");
    let (height, mut interrupted) =
        (node.height(), client.command("trie import 1 all.csv").spawn().unwrap());
    node.wait_until(|node| node.height() > height);
    interrupted.kill().and_then(|()| interrupted.wait()).unwrap();
    let resumed = client.json("trie import 1 all.csv");
    assert!(resumed.number::<u64>("skipped") > 0);
    assert_eq!(client.json("trie root 1"), built);
    assert_eq!(client.json("trie import 1 all.csv").text("changed"), "0");

    let refunded: u128 = client.json("trie destroy 1").number("refunded");
    assert_eq!(refunded, empty_deposit + foretold.number::<u128>("deposit"));
}

#[test]
fn pruned_state_is_a_local_fault() {
    let node = Node::start("--dev --instant-seal --state-pruning 1");
    let client = node.client();
    client.json("trie create");
    for weight in 0..4 {
        client.json(&format!("trie set 0 key value {weight}"));
    }
    client.failure("trie prove --id 0 --key key --at 1", 3, "StatePruned");
    client.failure("trie prove --id 0 --key key --at 99", 2, "UnknownBlock");
}
