//! Times Assay against its peers. The benchmarks are in `benches`, and `scripts/bench.sh` runs them.
//!
//! A machine's speed drifts, so contenders take turns, and a figure is the median of the ratios within
//! each round.

pub mod huge_pages;
pub mod plot;
pub mod rows;

use assay_reference::{median, readable};
use std::time::{Duration, Instant};

/// The seconds that one call of `work` takes, averaged over `period` or over one call if that is longer.
pub fn seconds_per_call(period: Duration, mut work: impl FnMut()) -> f64 {
    let started = Instant::now();
    let mut calls = 0;
    while calls == 0 || started.elapsed() < period {
        work();
        calls += 1;
    }
    started.elapsed().as_secs_f64() / f64::from(calls)
}

/// Starts a Markdown table of comparisons.
pub fn print_header() {
    println!("| What | Assay | Peer | Speed against the peer |\n| --- | --- | --- | --- |");
}

/// Prints one comparison, from each round's seconds for Assay and for the peer.
pub fn print_row(what: &str, rounds: &[(f64, f64)]) {
    let ours = readable(median(rounds.iter().map(|round| round.0)));
    let theirs = readable(median(rounds.iter().map(|round| round.1)));
    let ratio = median(rounds.iter().map(|(ours, theirs)| theirs / ours));
    println!("| {what} | {ours} | {theirs} | {ratio:.3} |");
}

/// Races two contenders whose every call does `units` of work, and prints the time for one unit.
pub fn race(what: &str, units: u64, mut ours: impl FnMut(), mut theirs: impl FnMut()) {
    const ROUNDS: usize = 31;
    const TURN: Duration = Duration::from_millis(40);
    let time = |work: &mut dyn FnMut()| seconds_per_call(TURN, work) / units as f64;
    // The first round only warms up.
    let rounds: Vec<_> = (0..=ROUNDS).map(|_| (time(&mut ours), time(&mut theirs))).collect();
    print_row(what, &rounds[1..]);
}
