//! The sum trie against the Go library, and what it costs on chain.

use assay_peers::{print_header, print_row, seconds_per_call};
use assay_reference::{median, readable};
use assay_runtime::{Runtime, SumTrie, config::BlockWeights};
use assay_sum_trie::{Batch, Change, Claim, Format, Leaf, MemoryTrie, Native, Query, Tally};
use assay_testing::{Record, program};
use fastrand::Rng;
use frame_support::{dispatch::DispatchClass, weights::Weight};
use sp_runtime::traits::TransactionExtension;
use std::{
    fs::File,
    hint::black_box,
    io::{BufWriter, Write},
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

const MILLION: u64 = 1_000_000;
const FILLS: [u64; 3] = [MILLION / 10, MILLION, 10 * MILLION];
const ROUNDS: usize = 5;
/// As many as the Go program takes.
const OPERATIONS: usize = 50_000;

fn row(number: u64) -> (String, String, u64) {
    (format!("key-{number}"), format!("value-{number}"), number % 1000 + 1)
}

fn leaf(number: u64) -> Leaf {
    let (key, value, weight) = row(number);
    Leaf::hashed(key.as_bytes(), value.as_bytes(), weight)
}

/// A finished program: the JSON that it printed, its seconds, and its peak memory in MB.
fn run(program: &Path, arguments: &[&str]) -> (Record, f64, u64) {
    let started = Instant::now();
    let result = Command::new("time").args(["-f", "%M"]).arg(program).args(arguments).output();
    let (result, seconds) =
        (result.expect("GNU time is installed"), started.elapsed().as_secs_f64());
    let [output, errors] =
        [&result.stdout, &result.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(result.status.success(), "{errors}");
    (Record::parse(&output), seconds, errors.trim().parse::<u64>().unwrap() * 1024 / MILLION)
}

/// The seconds for bare SHA-256 of as many blocks as `rows` need, in messages of one and two blocks.
fn bare_hashing(rows: u64) -> f64 {
    // A key and a value of one block each; a leaf, and 1 / ln 2 inner nodes, of two.
    let long_messages = (rows as f64 * (1.0 + std::f64::consts::LOG2_E)) as u64;
    let (initial, blocks) = ([7; 8], [Default::default(); 2]);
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
    let (updated, proven, checked) = (sample(), sample(), sample());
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

fn steps_to_change(trie: &MemoryTrie, numbers: &[u64]) -> Tally {
    let changes = numbers.iter().map(|number| Change::Set(Leaf { weight: 0, ..leaf(*number) }));
    let mut steps = Tally::default();
    drop(
        trie.head()
            .apply::<Native>(trie, &mut steps, &Batch::new(changes.collect()).unwrap())
            .unwrap(),
    );
    steps
}

/// How many of `numbers` fit one block, taken in order, in batches as large as the runtime allows.
fn updates_in_a_block(trie: &MemoryTrie, numbers: &[u64]) -> usize {
    let limit = <Runtime as pallet_sum_trie::Config>::MaxBatchWeight::get();
    let normal = BlockWeights::get().get(DispatchClass::Normal).clone();
    let extensions =
        assay_runtime::extensions(0).weight(&frame_system::Call::remark { remark: vec![] }.into());
    let (mut left, mut updates) = (normal.max_total.unwrap(), 0);
    loop {
        let numbers = &numbers[updates..numbers.len().min(updates + 1000)];
        let weight_of = |size: usize| {
            SumTrie::batch_weight(size as u32, steps_to_change(trie, &numbers[..size]))
        };
        let with_overhead = |weight: Weight| weight + normal.base_extrinsic + extensions;
        let fits = |size: &usize| {
            weight_of(*size).all_lte(limit) && with_overhead(weight_of(*size)).all_lte(left)
        };
        match (1..=numbers.len()).collect::<Vec<_>>().partition_point(fits) {
            0 => return updates,
            size => (left, updates) = (left - with_overhead(weight_of(size)), updates + size),
        }
    }
}

/// One round's figures for one fill: seconds, peak MB, and a ratio.
type Figures = [f64; 3];

#[derive(Default)]
struct Fill {
    ours: Vec<Figures>,
    theirs: Vec<Figures>,
}

fn write_table(file: &Path, rows: u64) {
    let mut csv = BufWriter::new(File::create(file).unwrap());
    writeln!(csv, "key,value,weight").unwrap();
    (0..rows)
        .map(row)
        .for_each(|(key, value, weight)| writeln!(csv, "{key},{value},{weight}").unwrap());
    csv.into_inner().unwrap().sync_all().unwrap();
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
    let (go, files) =
        (folder.path().join("peer"), FILLS.map(|rows| folder.path().join(format!("{rows}.csv"))));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("go");
    assert!(
        Command::new("go")
            .current_dir(source)
            .args(["build", "-o"])
            .arg(&go)
            .status()
            .unwrap()
            .success()
    );
    files.iter().zip(FILLS).for_each(|(file, rows)| write_table(file, rows));

    let (mut rng, mut trie) = (Rng::with_seed(1), MemoryTrie::new(Format::Sum));
    trie.apply(&Batch::new((0..MILLION).map(leaf).map(Change::Set).collect()).unwrap()).unwrap();
    let (mut fills, mut operation_rounds) = (<[Fill; 3]>::default(), Vec::new());
    for _ in 0..ROUNDS {
        let builds = files.each_ref().map(|file| {
            run(&program("assay"), &["trie", "build", "--json", file.to_str().unwrap()])
        });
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
                operation_rounds
                    .extend((rows == MILLION).then(|| (operations(&mut trie, &mut rng), peer)));
            }
        }
    }
    print_fills(&fills);

    println!();
    print_header();
    for (index, name) in ["update", "prove", "verify"].into_iter().enumerate() {
        let rounds: Vec<_> =
            operation_rounds.iter().map(|(ours, peer)| (ours[index], peer.number(name))).collect();
        print_row(name, &rounds);
    }

    let singles: Vec<_> =
        (0..10_001).map(|_| steps_to_change(&trie, &[rng.u64(..MILLION)])).collect();
    // The trie's record is read and written besides its pages.
    let [reads, writes] = [|it: &Tally| it.reads, |it: &Tally| it.writes]
        .map(|count| 1.0 + median(singles.iter().map(|it| count(it) as f64)));
    println!("\nOne update on chain: a median of {reads} reads and {writes} writes.");

    let mut drawn = rng.choose_multiple(0..MILLION, 20_000);
    rng.shuffle(&mut drawn);
    // `trie import` sends leaves in the order of their paths, so that batches share fewer pages.
    let all_fit_sorted = |count: &usize| {
        let mut numbers = drawn[..*count].to_vec();
        numbers.sort_by_cached_key(|number| leaf(*number).path);
        updates_in_a_block(&trie, &numbers) == *count
    };
    let sorted =
        100 * (100..=drawn.len()).step_by(100).collect::<Vec<_>>().partition_point(all_fit_sorted);
    let unsorted = updates_in_a_block(&trie, &drawn);
    println!(
        "Updates of random leaves in one block, by weight: {sorted} sorted, {unsorted} unsorted."
    );
}
