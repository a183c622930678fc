//! Times Assay against its peers. The benchmarks are in `benches`, and `scripts/bench.sh` runs them.
//!
//! A machine's speed drifts, so contenders take turns, and a figure is the median of the ratios within
//! each round.

mod wasm;

use std::time::{Duration, Instant};
pub use wasm::Wasm;

/// The seconds that one call of `work` takes, averaged over `period` or over one call if that is longer.
pub fn seconds_per_call(period: Duration, mut work: impl FnMut()) -> f64 {
    let (started, mut calls) = (Instant::now(), 0);
    while calls == 0 || started.elapsed() < period {
        work();
        calls += 1;
    }
    started.elapsed().as_secs_f64() / f64::from(calls)
}

/// The middle of `values`, of which there are some.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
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

/// A time in the unit that suits it.
pub fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| seconds >= *scale).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.*} {unit}", 2_usize.saturating_sub(value.log10() as usize))
}
