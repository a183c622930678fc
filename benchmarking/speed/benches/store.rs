//! The store on disk, against the Go library on Pebble and on Badger.

mod support;

use assay_reference::{median, readable};
use assay_speed::{
    print_header, print_row,
    rows::{MILLION, leaf, row},
    seconds_per_call,
};
use assay_store::Store;
use assay_sum_trie::{Batch, Change, Leaf};
use fastrand::Rng;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::Write,
    path::Path,
    time::{Duration, Instant},
};
use support::{build_go, run, run_on_one_core, write_table};

const ROUNDS: usize = 3;
/// As in the Go program.
const BATCHES: u64 = 21;
const BATCH_SIZE: usize = 1_000;

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The seconds to update random rows and commit: the median, and the mean with writing back and closing.
fn update(store: &Path, rng: &mut Rng) -> [f64; 2] {
    let started = Instant::now();
    let mut store = Store::open(store).unwrap();
    let usual = median((1..=BATCHES).map(|extra_weight| {
        seconds_per_call(Duration::ZERO, || {
            let numbers: BTreeSet<_> = (0..BATCH_SIZE).map(|_| rng.u64(..MILLION)).collect();
            let heavier =
                |leaf: Leaf| Change::Set(Leaf { weight: leaf.weight + extra_weight, ..leaf });
            store
                .apply(&Batch::new(numbers.into_iter().map(leaf).map(heavier).collect()).unwrap())
                .unwrap();
            store.commit().unwrap();
        })
    }));
    drop(store);
    [usual, started.elapsed().as_secs_f64() / BATCHES as f64]
}

fn against_go(folder: &Path) {
    let go = build_go("go/disk", folder);
    let table = folder.join("million.csv");
    write_table(&table, MILLION);
    let mut rng = Rng::with_seed(1);
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let scratch = tempfile::tempdir_in(folder).unwrap();
        let store = scratch.path().join("store");
        let (built, fill, _) =
            run_on_one_core(&["trie", "build", "--json", text(&table), "--store", text(&store)]);
        let [usual, mean] = update(&store, &mut rng);
        let ours = [fill, usual, mean];
        let theirs = ["pebble", "badger"].map(|database| {
            let files = tempfile::tempdir_in(folder).unwrap();
            let (peer, ..) = run(&go, &[database, text(files.path()), &MILLION.to_string()]);
            assert_eq!(peer.text("root"), built.text("root"));
            ["fill", "update", "update"].map(|field| peer.number(field))
        });
        rounds.push((ours, theirs));
    }
    print_header();
    let steps = ["Fill and commit", "Update 1,000 and commit", "The same, with writing back"];
    for (step, what) in steps.into_iter().enumerate() {
        for (peer, database) in ["Pebble", "Badger"].into_iter().enumerate() {
            let pairs: Vec<_> =
                rounds.iter().map(|(ours, theirs)| (ours[step], theirs[peer][step])).collect();
            print_row(&format!("{what}, against {database}"), &pairs);
        }
    }
}

fn ten_million(folder: &Path) {
    let [table, changes, store] =
        ["table.csv", "changes.csv", "store"].map(|name| folder.join(name));
    write_table(&table, 10 * MILLION);
    let mut file = File::create(&changes).unwrap();
    writeln!(file, "key,value,weight").unwrap();
    for (key, value, weight) in (0..10 * MILLION).step_by(100).map(row) {
        writeln!(file, "{key},{value},{}", weight + 1).unwrap();
    }

    println!("\n| Ten million leaves | Time | Memory |\n| --- | --- | --- |");
    for (what, arguments) in [
        ("Fill and commit", &["build", text(&table)][..]),
        ("Open and prove", &["prove", "--key", "key-7654321"]),
        ("Open, update one leaf and commit", &["set", "local", "key-1", "new", "5"]),
        ("Open, update 100,000 and commit", &["import", "local", text(&changes)]),
    ] {
        let arguments = [&["trie"], arguments, &["--json", "--store", text(&store)]].concat();
        let (_, seconds, memory) = run_on_one_core(&arguments);
        println!("| {what} | {} | {memory} MB |", readable(seconds));
    }
    println!("\nThe file has {} MB.", fs::metadata(&store).unwrap().len() / MILLION);
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    against_go(folder.path());
    ten_million(folder.path());
}
