//! The sum trie against the Go library.

mod support;

use assay_reference::{median, readable};
use assay_speed::{
    print_header, print_row,
    rows::{MILLION, million_leaves, row},
    seconds_per_call,
};
use assay_sum_trie::{Batch, Change, Claim, Leaf, MemoryTrie, Native, Query};
use assay_testing::program;
use fastrand::Rng;
use std::{hint::black_box, time::Duration};
use support::{build_go, run, run_on_one_core, write_table};

const FILLS: [u64; 3] = [MILLION / 10, MILLION, 10 * MILLION];
const ROUNDS: usize = 5;
/// As many as the Go program takes.
const OPERATIONS: usize = 50_000;

/// The seconds for bare SHA-256 of as many blocks as `rows` need, in messages of one and two blocks.
fn bare_hashing(rows: u64) -> f64 {
    // A key and a value of one block each; a leaf, and 1 / ln 2 inner nodes, of two.
    let long_messages = (rows as f64 * (1.0 + std::f64::consts::LOG2_E)) as u64;
    let initial = [7; 8];
    let blocks = [Default::default(); 2];
    seconds_per_call(Duration::ZERO, || {
        for (messages, len) in [(2 * rows, 1), (long_messages, 2)] {
            for _ in 0..messages {
                let mut state = black_box(initial);
                sha2::compress256(&mut state, black_box(&blocks[..len]));
                black_box(state);
            }
        }
    })
}

/// The seconds for an update and its root, for a proof, and for its check. Each starts from the key.
fn operations(trie: &mut MemoryTrie, rng: &mut Rng) -> [f64; 3] {
    let mut sample = || (0..OPERATIONS).map(|_| row(rng.u64(..MILLION))).collect::<Vec<_>>();
    let time = |work: &mut dyn FnMut()| seconds_per_call(Duration::ZERO, work) / OPERATIONS as f64;
    let updated = sample();
    let proven = sample();
    let checked = sample();
    let witness = |(key, ..): &(String, _, _)| {
        trie.prove(Query::Key(assay_sum_trie::Path::of(key.as_bytes()))).unwrap()
    };
    let prove = time(&mut || proven.iter().for_each(|row| drop(black_box(witness(row)))));
    let witnesses: Vec<_> = checked.iter().map(witness).collect();
    let verify = time(&mut || {
        for ((key, value, weight), witness) in checked.iter().zip(&witnesses) {
            let claim = Claim::Member {
                leaf: Leaf::hashed(key.as_bytes(), value.as_bytes(), *weight).into(),
            };
            witness.proof.verify::<Native>(&witness.root, &claim).unwrap();
        }
    });
    let mut set_all = |salt: u64| {
        for (number, (key, value, weight)) in (1..).zip(&updated) {
            let leaf = Leaf::hashed(key.as_bytes(), value.as_bytes(), weight + salt * number);
            trie.apply(&Batch::single(Change::Set(leaf))).unwrap();
            black_box(trie.root());
        }
    };
    let update = time(&mut || set_all(1));
    set_all(0);
    [update, prove, verify]
}

/// One round's figures for one fill: seconds, peak MB, and a ratio.
type Figures = [f64; 3];

#[derive(Default)]
struct Fill {
    ours: Vec<Figures>,
    theirs: Vec<Figures>,
}

fn print_fills(fills: &[Fill; 3]) {
    println!(
        "| Rows | `trie build` | Memory | Time over bare SHA-256 | Go library | Its memory | Speed against it |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let cells = |rounds: &[Figures]| {
        if rounds.is_empty() {
            return "not run | |".into();
        }
        let [seconds, memory, ratio] =
            [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column])));
        format!("{} | {memory} MB | {ratio:.1}", readable(seconds))
    };
    for (rows, fill) in FILLS.iter().zip(fills) {
        println!("| {rows} | {} | {} |", cells(&fill.ours), cells(&fill.theirs));
    }
    let pairs = || fills[2].ours.iter().zip(&fills[1].ours);
    let [time, memory] =
        [0, 1].map(|column| median(pairs().map(|(large, small)| large[column] / small[column])));
    println!(
        "\nTen million rows take {time:.1} times the time of one million, and {memory:.1} times the memory."
    );
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let go = build_go("go", folder.path());
    let files = FILLS.map(|rows| folder.path().join(format!("{rows}.csv")));
    files.iter().zip(FILLS).for_each(|(file, rows)| write_table(file, rows));

    let mut rng = Rng::with_seed(1);
    let mut trie = million_leaves();
    let mut fills = <[Fill; 3]>::default();
    let mut operation_rounds = Vec::new();
    for _ in 0..ROUNDS {
        let commands =
            files.each_ref().map(|file| ["trie", "build", "--json", file.to_str().unwrap()]);
        let builds = commands.map(|command| run_on_one_core(&command));
        let (_, on_all_cores, _) = run(&program("assay"), &commands[1]);
        for ((rows, fill), (built, seconds, memory)) in
            FILLS.into_iter().zip(&mut fills).zip(builds)
        {
            fill.ours.push([seconds, memory as f64, seconds / bare_hashing(rows)]);
            // The Go library would need over 10 GB for the largest fill.
            if rows <= MILLION {
                let (peer, _, memory) = run(&go, &[&rows.to_string()]);
                assert_eq!(peer.text("root"), built.text("root"));
                fill.theirs.push([
                    peer.number("fill"),
                    memory as f64,
                    peer.number::<f64>("fill") / seconds,
                ]);
                if rows == MILLION {
                    let [update, prove, verify] = operations(&mut trie, &mut rng);
                    operation_rounds.push(([on_all_cores, update, prove, verify], peer));
                }
            }
        }
    }
    print_fills(&fills);

    println!();
    print_header();
    for (index, name) in ["fill", "update", "prove", "verify"].into_iter().enumerate() {
        let rounds: Vec<_> =
            operation_rounds.iter().map(|(ours, peer)| (ours[index], peer.number(name))).collect();
        print_row(if name == "fill" { "`trie build`, on all cores" } else { name }, &rounds);
    }
}
