//! The commands for tries and snapshots.

use crate::{floor::Floor, runner::Runner};

/// The row that commands ask about.
const ROW: &str = "--key alice --value savings --weight 250";

/// Writes `table.csv`, and the same as `table.jsonl`. Returns the floor for the first one's root.
pub fn write_table(runner: &mut Runner, rows: u64) -> Floor {
    let mut csv = String::from("key,value,weight\nalice,savings,250\n");
    let mut json = String::new();
    for _ in 1..rows {
        let [key, value] = [20, 4].map(|bytes| runner.random_hex(bytes));
        let weight = runner.rng.u64(1..1_000_000_000);
        csv += &format!("0x{key},{value},{weight}\n");
        json += &format!("{{\"key\":\"0x{key}\",\"value\":\"{value}\",\"weight\":{weight}}}\n");
    }
    runner.write("table.csv", csv);
    runner.write("table.jsonl", json);
    runner.reading("table.csv") + Floor::trie(rows)
}

pub fn offline(runner: &mut Runner) {
    let rows = 30_000 * runner.scale;
    let table = write_table(runner, rows);
    let one_proof = Floor::proofs(1, rows);
    runner.client("trie build", "table.csv", table);
    let root = runner.reply().text("root").to_owned();
    runner.client(
        "trie build, JSON",
        "table.jsonl",
        runner.reading("table.jsonl") + Floor::trie(rows),
    );
    runner.client("trie prove, all", "--file table.csv --all", table);
    runner.client("trie prove, all compact", "--file table.csv --all --compact", table);
    runner.client("trie prove, all as gob", "--file table.csv --all --format gob", table);
    runner.client("trie prove, from a file", "--file table.csv --key alice", table);
    runner.keep_output("proof.json");
    runner.client("trie verify", &format!("proof.json --root {root} {ROW}"), one_proof);

    runner.client("trie build, to a store", "table.csv --store store", table);
    runner.wrote("store");
    runner.client("trie root, of a store", "--store store", Floor::default());
    runner.client("trie get", "alice --store store", Floor::default());
    runner.client("trie prove, from a store", "--store store --key alice", Floor::default());
    runner.client("trie set, in a store", "local bob checking 5 --store store", one_proof);
    runner.client("trie remove, in a store", "local bob --store store", one_proof);
    let import = "local table.csv --replace --store store";
    runner.client("trie import, unchanged in a store", import, table);
    write_table(runner, rows);
    runner.client("trie import, in place of a store's leaves", import, table);
    runner.wrote("store");
}

pub fn on_chain(runner: &mut Runner) {
    let rows = 3_000 * runner.scale;
    let table = write_table(runner, rows);
    let none = Floor::default();
    runner.start_node();
    runner.client("trie create", "", none);
    runner.client("trie import, dry run", "0 table.csv --dry-run", table);
    runner.client("trie import", "0 table.csv", table);
    runner.client("trie import, unchanged", "0 table.csv --replace", table);
    runner.client("trie set", "0 bob checking 5", none);
    runner.client("trie remove", "0 bob", none);
    runner.client("trie root", "0", none);
    let root = runner.reply().text("root").to_owned();
    runner.client("trie prove", "--id 0 --key alice", none);
    runner.keep_output("proof.json");
    runner.client(
        "trie verify, on chain",
        &format!("proof.json --root {root} {ROW} --submit"),
        none,
    );
    runner.client("trie seal", "0", none);
    runner.client("trie destroy", "0", none);

    runner.prepare("trie create --witnessed");
    runner.client("trie import, witnessed", "1 table.csv --store store", table);
    runner.wrote("store");
    runner.client("trie set, witnessed", "1 bob checking 5 --store store", none);
    runner.client("trie sync", "1 --store copy", table);
    runner.wrote("copy");
    for _ in 0..10 * runner.scale {
        runner.prepare("trie create");
    }
    runner.client("trie list", "", none);
}

pub fn snapshots(runner: &mut Runner) {
    let rows = 10_000 * runner.scale;
    let table = write_table(runner, rows);
    let none = Floor::default();
    // Each row has two leaves, and takes as many blocks again for its salt, its cut and its value.
    let build = table + Floor::trie(2 * rows);
    runner.client("snapshot build", "table.csv --out out --salt-file salt", build);
    let root = format!("--root {} --decimals 0", runner.reply().text("root"));
    runner.wrote("out");
    runner.client("snapshot page", "out", none);
    runner.client("snapshot receipt", "out --key alice", Floor::proofs(2, rows));
    runner.keep_output("receipt.json");
    let check = "receipt.json --key alice";
    runner.client("snapshot check", &format!("{check} {root}"), Floor::proofs(2, rows));

    let count = 100 * runner.scale;
    let draws = format!("--count {count} --seed {}", runner.random_hex(32));
    let proofs = Floor::proofs(2 * count, rows);
    runner.client("snapshot sample", &format!("out {draws}"), proofs);
    runner.keep_output("sample.json");
    let sample = runner.reading("sample.json") + proofs;
    runner.client("snapshot check-sample", &format!("sample.json {draws} {root}"), sample);

    runner.start_node();
    let receipts = runner.reading("out/receipts.jsonl") + Floor::proofs(2 * rows, rows);
    runner.client("snapshot publish", "out", receipts);
    runner.client("snapshot check, on chain", &format!("{check} --series 0 --submit"), none);
    runner.write("one.csv", "key,weight\nalice,1\n");
    for label in 0..10 * runner.scale {
        runner.prepare(&format!(
            "snapshot build one.csv --out {label} --salt-file salt --label {label}"
        ));
        runner.prepare(&format!("snapshot publish {label}"));
    }
    runner.client("snapshot list", "0", none);
    runner.rejected("snapshot prune", "0 0");
    runner.rejected("snapshot close", "0");
}
