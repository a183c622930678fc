//! Tells what changed: between two sets of weights, and in a machine's speed during a run.

use crate::results::{Results, STORAGE};
use assay_reference::{Kind, Speeds, readable, text_table};
use std::collections::BTreeMap;

/// A change of speed that makes a run's calibration doubtful.
const DRIFT: f64 = 1.15;

/// Each weight function's seconds at its largest arguments, storage included.
fn seconds(results: &Results) -> BTreeMap<(&str, &str), f64> {
    let [read, write] = ["read", "write"].map(|name| results.constant(STORAGE, name).unwrap_or(0));
    let mut all = BTreeMap::new();
    for (name, run) in &results.runs {
        for it in &run.benchmarks {
            let largest = |line| it.value(line, &it.largest());
            let time = run.calibrated(&results.profile, it);
            let total = largest(&time) + read * largest(&it.reads) + write * largest(&it.writes);
            all.insert((name.as_str(), it.name.as_str()), total as f64 / 1e12);
        }
    }
    all
}

/// A table of old weights against new ones, for the runs in `subjects`.
pub fn table(old: &Results, new: &Results, subjects: &[String]) -> String {
    let old = seconds(old);
    let mut rows = Vec::new();
    for (key @ (run, name), now) in seconds(new) {
        if !subjects.iter().any(|subject| subject == run) {
            continue;
        }
        let before = old.get(&key);
        let change = before.map(|before| format!("{:+.1}%", 100.0 * (now / before - 1.0)));
        rows.push([
            format!("{run}::{name}"),
            before.map_or("none".into(), |before| readable(*before)),
            readable(now),
            change.unwrap_or_default(),
        ]);
    }
    text_table(["At the largest arguments", "Old", "New", "Change"], 1, rows) + "\n"
}

/// A warning for each kind of work at which the probes of one run disagree.
pub fn drift(probes: &[Speeds]) -> Vec<String> {
    let warning = |kind: &Kind| {
        let times = || probes.iter().map(|speeds| speeds[kind]);
        let spread = times().fold(0.0, f64::max) / times().fold(f64::INFINITY, f64::min);
        (spread > DRIFT).then(|| {
            format!(
                "this machine's speed at {kind} drifted by {:.0}% during the run",
                100.0 * (spread - 1.0)
            )
        })
    };
    // No weight rests on the time to build a cache.
    Kind::ALL.iter().filter(|kind| **kind != Kind::RandomxCache).filter_map(warning).collect()
}
