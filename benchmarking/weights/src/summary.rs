//! Old weights against new ones.

use crate::calibration::{Calibration, OVERHEAD};
use assay_reference::{readable, text_table};
use serde::Serialize;
use std::{collections::BTreeMap, fmt};

/// A table of each weight function at its largest arguments.
#[derive(Serialize)]
pub struct Summary {
    caption: &'static str,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    old: String,
    new: String,
    change: String,
    /// Whether it was measured again, or its weight has moved.
    is_changed: bool,
}

impl Summary {
    /// Compares every weight of `new` with that of `old`.
    pub fn new(old: &Calibration, new: &Calibration) -> Self {
        let new_database = new.database_weights();
        // Storage that is measured for the first time would otherwise look like a change of every call.
        let old_database = old.database_weights().or(new_database);
        let old_seconds = seconds(old, old_database);

        let mut rows = Vec::new();
        for (key @ (run, name), now) in seconds(new, new_database) {
            let before = old_seconds.get(&key).copied();
            let change = |before: f64| format!("{:+.1}%", 100.0 * (now / before - 1.0));
            let [was, is] = [old, new].map(|it| it.runs.get(run)?.benchmark(name));
            rows.push(Row {
                name: format!("{run}::{name}"),
                old: before.map_or("none".into(), weight_text),
                new: weight_text(now),
                change: before.filter(|before| *before > 0.0).map(change).unwrap_or_default(),
                is_changed: was != is || before != Some(now),
            });
        }
        let caption = match new_database {
            Some(_) => "Weights at the largest arguments, with database weights:",
            None => {
                "Weights at the largest arguments, without database weights (`--pallet storage` measures them):"
            }
        };
        Self { caption, rows }
    }

    /// Leaves out the weights that are as they were.
    pub fn only_changed(mut self) -> Self {
        self.rows.retain(|row| row.is_changed);
        self
    }
}

/// A runtime disables a call by giving it the greatest weight.
fn weight_text(seconds: f64) -> String {
    if seconds >= u64::MAX as f64 / 1e12 { "disabled".into() } else { readable(seconds) }
}

fn seconds(calibration: &Calibration, database: Option<[u64; 2]>) -> BTreeMap<(&str, &str), f64> {
    let mut all = BTreeMap::new();
    for (name, run) in &calibration.runs {
        // Its constants leave storage to the transaction extensions.
        let database = database.filter(|_| name != OVERHEAD);
        let [read, write] = database.unwrap_or_default().map(|weight| weight as f64);
        for it in &run.benchmarks {
            let largest = |line| it.value(line, &it.largest()) as f64;
            let time = it.weight(&calibration.profile);
            let total = largest(&time) + read * largest(&it.reads) + write * largest(&it.writes);
            all.insert((name.as_str(), it.name.as_str()), total / 1e12);
        }
    }
    all
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return writeln!(
                formatter,
                "No weight has changed. `--all` times every benchmark again."
            );
        }
        let cells = |row: &Row| [&row.name, &row.old, &row.new, &row.change].map(String::clone);
        let table =
            text_table(["Benchmark", "Old", "New", "Change"], 1, self.rows.iter().map(cells));
        writeln!(formatter, "{}\n{table}", self.caption)
    }
}
