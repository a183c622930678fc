//! Tells what changed: between two sets of weights, and in a machine's speed during a run.

use crate::{
    calibration::Calibration,
    measurement::drift_at,
    results::{Results, STORAGE},
};
use assay_reference::{Kind, Speeds, readable, text_table};
use std::collections::BTreeMap;

/// Each weight function's seconds at its largest arguments, with storage if that was measured.
fn seconds(calibration: &Calibration) -> BTreeMap<(&str, &str), f64> {
    let [read, write] =
        ["read", "write"].map(|name| calibration.constant(STORAGE, name).unwrap_or(0) as f64);
    let mut all = BTreeMap::new();
    for (name, measurement) in &calibration.measurements {
        for it in &measurement.run.benchmarks {
            let largest = |line| it.value(line, &it.largest()) as f64;
            let time = measurement.calibrated(&calibration.profile, it);
            let total = largest(&time) + read * largest(&it.reads) + write * largest(&it.writes);
            all.insert((name.as_str(), it.name.as_str()), total / 1e12);
        }
    }
    all
}

/// A table of old weights against new ones, for the runs in `subjects`.
pub fn changes(old: &Calibration, new: &Calibration, subjects: &[String]) -> String {
    let old = seconds(old);
    let mut rows = Vec::new();
    for (key @ (run, name), now) in seconds(new) {
        if !subjects.iter().any(|subject| subject == run) {
            continue;
        }
        let before = old.get(&key);
        let change = |before: &f64| format!("{:+.1}%", 100.0 * (now / before - 1.0));
        rows.push([
            format!("{run}::{name}"),
            before.map_or("none".into(), |before| readable(*before)),
            readable(now),
            before.filter(|before| **before > 0.0).map(change).unwrap_or_default(),
        ]);
    }
    text_table(["At the largest arguments", "Old", "New", "Change"], 1, rows) + "\n"
}

/// [`changes`], for results without yardsticks.
pub fn table(old: &Results, new: &Results, subjects: &[String]) -> String {
    changes(&old.into(), &new.into(), subjects)
}

/// A warning for each kind of work at which the probes of one run disagree.
pub fn drift(probes: &[Speeds]) -> Vec<String> {
    let priced = Kind::ALL.iter().filter(|kind| Kind::PRICED.contains(kind));
    priced.filter_map(|kind| drift_at(*kind, probes)).collect()
}
