//! Every command of both programs, on a small input and on one ten times as large, beside a floor for its work.
//!
//! Arguments choose among the groups in [`GROUPS`].

mod chain;
mod floor;
mod node;
mod relay;
mod report;
mod runner;
mod tables;
mod work;

use assay_cpu::Cap;
use floor::Rates;
use runner::Runner;
use std::env;

/// How much larger the second input is.
const GROWTH: u64 = 10;

type Group = (&'static str, fn(&mut Runner));

const GROUPS: [Group; 7] = [
    ("work", work::run),
    ("node", node::run),
    ("tables", tables::offline),
    ("tries", tables::on_chain),
    ("snapshots", tables::snapshots),
    ("chain", chain::run),
    ("relay", relay::run),
];

fn main() {
    Cap::Avx2.apply();
    let names: Vec<_> = env::args().skip(1).filter(|name| !name.starts_with('-')).collect();
    let is_chosen = |(name, _): &&Group| names.is_empty() || names.iter().any(|it| it == name);
    let rates = Rates::measure();
    let [small, large] = [1, GROWTH].map(|scale| {
        let run = |(_, group): &Group| {
            let mut runner = Runner::new(scale);
            group(&mut runner);
            runner.into_samples()
        };
        GROUPS.iter().filter(is_chosen).flat_map(run).collect::<Vec<_>>()
    });
    report::print(&rates, &small, &large);
    if names.is_empty() {
        report::assert_none_forgotten(&large);
    }
}
