//! `snapshot build` against `trie prove --all`, each writing its proofs to a file, on all cores.

mod support;

use assay_reference::{median, readable};
use assay_speed::{rows::MILLION, seconds_per_call};
use assay_testing::program;
use std::{
    fs::{self, File},
    path::Path,
    process::Command,
    time::Duration,
};
use support::{run, write_table};

const ROUNDS: usize = 3;
const SIZES: [u64; 2] = [MILLION / 10, MILLION];

/// The build's seconds and MB, the MB of its receipts, and the seconds of `prove --all`.
fn round(table: &Path) -> [f64; 4] {
    let scratch = tempfile::tempdir().unwrap();
    let [out, salt, proofs] = ["out", "salt", "proofs"].map(|name| scratch.path().join(name));
    let [table, out_text, salt] = [table, &out, &salt].map(|path| path.to_str().unwrap());
    let build = ["snapshot", "build", table, "--json", "--out", out_text, "--salt-file", salt];
    let (_, seconds, memory) = run(&program("assay"), &build);
    let written = fs::metadata(out.join("receipts.jsonl")).unwrap().len() / MILLION;
    fs::remove_dir_all(&out).unwrap();

    let mut prove = Command::new(program("assay"));
    prove.args(["trie", "prove", "--all", "--file", table]).stdout(File::create(proofs).unwrap());
    let proving = seconds_per_call(Duration::ZERO, || assert!(prove.status().unwrap().success()));
    [seconds, memory as f64, written as f64, proving]
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let tables = SIZES.map(|rows| folder.path().join(format!("{rows}.csv")));
    tables.iter().zip(SIZES).for_each(|(table, rows)| write_table(table, rows));
    let rounds: Vec<_> = (0..ROUNDS).map(|_| tables.each_ref().map(|table| round(table))).collect();

    println!(
        "| Rows | `snapshot build` | Memory | Receipts | `trie prove --all` | Time over that |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for (size, rows) in SIZES.into_iter().enumerate() {
        let figures = || rounds.iter().map(|round| round[size]);
        let [seconds, memory, written, proving] =
            [0, 1, 2, 3].map(|at| median(figures().map(|it| it[at])));
        let ratio = median(figures().map(|[seconds, .., proving]| seconds / proving));
        let [seconds, proving] = [seconds, proving].map(readable);
        println!("| {rows} | {seconds} | {memory} MB | {written} MB | {proving} | {ratio:.2} |");
    }
    let growth = median(rounds.iter().map(|[small, large]| large[0] / small[0]));
    println!("\nTen times the rows take {growth:.1} times the time.");
}
