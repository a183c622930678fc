//! The table of all commands.

use crate::{GROWTH, floor::Rates, runner::Sample};
use assay_reference::readable;
use assay_testing::program;
use std::process::Command;

/// The first times other work, for as long as its flags say. The second has the `pool` benchmark.
const NOT_RUN: [&str; 2] = ["assay-node benchmark", "assay job serve"];

/// Prints the commands from the one that lies furthest above its floor.
pub fn print(rates: &Rates, small: &[Sample], large: &[Sample]) {
    let floor = |sample: &Sample| rates.seconds(sample.program, sample.floor);
    let excess = |sample: &Sample| sample.seconds - floor(sample);
    let mut pairs: Vec<_> = small.iter().zip(large).collect();
    pairs.sort_by(|(_, a), (_, b)| excess(b).total_cmp(&excess(a)));

    println!(
        "| Command | CPU, small | CPU, large | Floor, large | Over it | Peak MiB | The node's CPU |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (small, large) in &pairs {
        let Sample { program, name, peak_mib, .. } = large;
        let times = [small.seconds, large.seconds, floor(large)].map(readable).join(" | ");
        let ratio = large.seconds / floor(large);
        let node =
            large.node_seconds.filter(|seconds| *seconds > 0.0).map(readable).unwrap_or_default();
        println!("| {program} {name} | {times} | {ratio:.1} | {peak_mib} | {node} |");
    }

    // A larger trie is deeper, and misses more in the processor's caches.
    let most = 1.5 * GROWTH as f64;
    let total = |sample: &Sample| sample.seconds + sample.node_seconds.unwrap_or(0.0);
    pairs.retain(|(small, large)| total(large) > most * total(small));
    let names: Vec<_> = pairs.iter().map(|(small, _)| &small.name).collect();
    println!("\nWith {GROWTH} times the input, these take over {most} times as long: {names:?}");
}

pub fn assert_none_forgotten(samples: &[Sample]) {
    let run: Vec<_> = samples.iter().map(|it| format!("{} {}", it.program, it.name)).collect();
    let is_run = |command: &String| run.iter().any(|name| name.split(", ").next() == Some(command));
    let mut commands = [commands_under("assay"), commands_under("assay-node")].concat();
    let is_exempt = |command: &String| NOT_RUN.iter().any(|start| command.starts_with(start));
    commands.retain(|command| !is_exempt(command) && !is_run(command));
    assert!(commands.is_empty(), "these commands were not run: {commands:?}");
}

fn commands_under(command: &str) -> Vec<String> {
    let mut words = command.split(' ');
    let help = Command::new(program(words.next().unwrap())).args(words).arg("--help").output();
    let help = String::from_utf8(help.unwrap().stdout).unwrap();
    let Some((_, list)) = help.split_once("Commands:\n") else { return vec![command.into()] };
    let lines = list.lines().take_while(|line| !line.is_empty());
    // A description's further lines are indented more, and so give no name.
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|name| !name.is_empty() && *name != "help");
    names.flat_map(|name| commands_under(&format!("{command} {name}"))).collect()
}
