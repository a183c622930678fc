//! Imports of one list after another, and through what can befall them.

use crate::{raw, tries::table};
use assay_runtime::config::UNIT;
use assay_testing::{Client, Node, Record, send_signal};
use codec::Encode;
use frame_support::storage::storage_prefix;
use sp_keyring::Sr25519Keyring::Alice;
use sp_runtime::FixedU128;
use std::process::{Child, Output};

/// Several times what an import has on its way at once.
const ROWS: u64 = 100_000;

/// Makes trie 0, and returns a client that has a list of `rows` for it.
fn prepare(node: &Node, rows: u64) -> Client {
    let client = node.client();
    client.json("trie create");
    client.write("list.csv", table(0..rows, 2));
    client
}

/// Starts the import, and suspends it once a block has some of it.
fn start(node: &Node, client: &Client, flags: &[&str]) -> Child {
    let height = node.height();
    let import = client.command("trie import 0 list.csv --json").args(flags).spawn().unwrap();
    node.wait_until(|node| node.height() > height);
    send_signal(&import, "STOP");
    import
}

fn resume(import: Child) -> Output {
    send_signal(&import, "CONT");
    import.wait_with_output().unwrap()
}

#[track_caller]
fn finish(import: Child, exit_code: i32) -> Record {
    let run = resume(import);
    assert_eq!(run.status.code(), Some(exit_code), "{run:?}");
    Record::parse(&String::from_utf8_lossy(&run.stdout))
}

#[test]
fn the_next_days_list_keeps_or_removes_the_closed_accounts() {
    let node = Node::instant();
    let client = node.client();
    client.write("monday.csv", table(0..3_000, 1));
    client.write("tuesday.csv", table(500..3_100, 1));
    for (id, kind) in [(0, ""), (1, " --plain")] {
        client.json(&format!("trie create{kind}"));
        let before: u128 = raw::balances(&node, Alice).iter().sum();
        let fees: u128 = client.json(&format!("trie import {id} monday.csv")).number("fees");
        assert_eq!(raw::balances(&node, Alice).iter().sum::<u128>(), before - fees);

        let run = client.run(&format!("trie import {id} tuesday.csv --dry-run"), &[]);
        assert!(run.errors.contains("lacks 500 of the trie's leaves"), "{run:?}");
        let counts =
            |report: &Record| ["changed", "removed", "kept"].map(|it| report.number::<u64>(it));
        assert_eq!(counts(&client.json(&format!("trie import {id} tuesday.csv"))), [100, 0, 500]);

        let replaced = client.json(&format!("trie import {id} tuesday.csv --replace"));
        assert_eq!(counts(&replaced), [0, 500, 0]);
        let built = client.json(&format!("trie build tuesday.csv{kind}"));
        assert_eq!(client.json(&format!("trie root {id}")), built);
        assert_eq!(replaced.text("root"), built.text("root"));
    }
}

#[test]
fn another_change_and_a_taken_nonce_cost_an_import_nothing() {
    let node = Node::instant();
    let client = prepare(&node, ROWS);
    let foretold: u128 = client.json("trie import 0 list.csv --dry-run").number("fees");
    let import = start(&node, &client, &[]);
    let between = client.json("trie set 0 late comer 1");
    assert!(between.number::<u64>("count") < ROWS);
    let imported = finish(import, 0);
    assert_eq!((imported.number("sum"), imported.number("kept")), (2 * ROWS + 1, 1));
    assert_eq!(imported.text("root"), client.json("trie root 0").text("root"));
    assert!(imported.number::<u128>("fees") <= foretold);
}

#[test]
fn a_replacing_import_undoes_another_change_and_says_so() {
    let node = Node::instant();
    let client = prepare(&node, ROWS);
    let import = start(&node, &client, &["--replace"]);
    assert!(client.json("trie set 0 late comer 1").number::<u64>("count") < ROWS);
    let run = resume(import);
    assert!(String::from_utf8_lossy(&run.stderr).contains("another program changed"), "{run:?}");
    let imported = Record::parse(&String::from_utf8_lossy(&run.stdout));
    assert_eq!((imported.number("count"), imported.number("removed")), (ROWS, 1));
}

#[test]
fn a_failure_costs_about_one_blocks_batches() {
    let node = Node::instant();
    let client = prepare(&node, 2 * ROWS);
    let foretold = client.json("trie import 0 list.csv --dry-run");
    let per_block = foretold.number::<u128>("fees") / foretold.number::<u128>("blocks");
    assert!(foretold.number::<u64>("blocks") > 4);

    let import = start(&node, &client, &[]);
    let sealed_at: u64 = client.json("trie seal 0").number("block");
    assert_eq!(finish(import, 1).get("error").text("code"), "Sealed");
    let events = (sealed_at + 1..=node.height()).flat_map(|number| raw::events(&node, number));
    assert!(crate::calls::fees(events) < 2 * per_block);
}

#[test]
fn an_import_gets_past_a_full_pool_and_a_node_that_prunes_at_once() {
    for flags in ["--pool-limit 1", "--state-pruning 1"] {
        let node = Node::start(&format!("--dev --instant-seal {flags}"));
        let client = prepare(&node, ROWS / 5);
        let imported = client.json("trie import 0 list.csv");
        assert_eq!(imported.text("root"), client.json("trie build list.csv").text("root"));
        assert_eq!(imported.text("root"), client.json("trie root 0").text("root"));
    }
}

#[test]
fn an_import_gets_past_rising_fees_and_reports_them() {
    let node = Node::instant();
    let client = node.client();
    client.json("trie create --signer //Bob");
    client.write("list.csv", table(0..ROWS, 2));
    let foretold = client.json("trie import 0 list.csv --dry-run --signer //Bob");
    let import = start(&node, &client, &["--signer", "//Bob"]);
    let multiplier = storage_prefix(b"TransactionPayment", b"NextFeeMultiplier").to_vec();
    let items = vec![(multiplier, FixedU128::from_u32(20).encode())];
    raw::as_root(&node, frame_system::Call::set_storage { items });

    let imported = finish(import, 0);
    assert_eq!(imported.text("root"), foretold.text("root"));
    assert!(imported.number::<u128>("fees") > foretold.number::<u128>("fees") + UNIT);
}

#[test]
fn an_import_that_is_stopped_sees_its_batches_through_and_says_what_they_cost() {
    let node = Node::instant();
    let client = prepare(&node, ROWS);
    let import = start(&node, &client, &[]);
    send_signal(&import, "INT");
    let error = finish(import, 3).get("error");
    let count: u64 = client.json("trie root 0").number("count");
    assert_eq!(error.text("code"), "Interrupted");
    assert!(count < ROWS && error.text("message").contains(&format!("{count} changes were made")));
}
