//! Times the node's database, with the SDK's `benchmark storage`.

use crate::{
    Result,
    benchmark::{Benchmark, Point},
    calibration::{Run, STORAGE},
    count,
    timer::{ensure_idle, turns_of},
};
use assay_reference::{Kind, Yardsticks, quiet};
use serde::Deserialize;
use std::{fs, path::Path, process::Command};

/// A sample is the mean of thousands of accesses, slow ones included, as a block would make.
const SAMPLES: usize = 21;

/// What the command writes for reads, and for writes.
#[derive(Deserialize)]
struct Record {
    ns_per_size: Vec<(u64, u64)>,
}

/// The benchmarks of a read and of a write, without their times.
pub fn untimed() -> Run {
    let benchmark = |name| Benchmark {
        fingerprints: count::of_database(),
        ..Benchmark::new(name, Kind::Storage, Vec::new(), vec![Point::default()])
    };
    Run::new(STORAGE, vec![benchmark("read"), benchmark("write")])
}

/// Gives `benchmarks` their times, by running `node`.
pub fn time(
    benchmarks: Vec<&mut Benchmark>,
    node: &Path,
    yardsticks: &mut Yardsticks,
    is_brief: bool,
) -> Result<()> {
    let mut take_turns = || -> Result<_> {
        let turns = turns_of(Kind::Storage, yardsticks)?;
        if !is_brief {
            ensure_idle(&turns, STORAGE)?;
        }
        Ok(turns)
    };
    let folder = tempfile::tempdir()?;
    let before = take_turns()?;
    run_command(node, folder.path(), is_brief)?;
    let after = take_turns()?;
    let yardstick = quiet(before.iter().chain(&after).map(|turn| turn.cpu));

    for benchmark in benchmarks {
        let json = fs::read(folder.path().join(format!("{}.json", benchmark.name)))?;
        let Record { ns_per_size } = serde_json::from_slice(&json)?;
        if ns_per_size.is_empty() {
            return Err(format!("`benchmark storage` timed no {}", benchmark.name).into());
        }
        let mean = |group: &[(u64, u64)]| {
            group.iter().map(|(_, time)| time).sum::<u64>() / group.len() as u64
        };
        let groups = ns_per_size.chunks(ns_per_size.len().div_ceil(SAMPLES));
        let point = &mut benchmark.points[0];
        point.nanoseconds = groups.map(mean).collect();
        point.yardstick_picoseconds = vec![(1e3 * yardstick) as u64; point.nanoseconds.len()];
        benchmark.settle(yardstick);
    }
    Ok(())
}

fn run_command(node: &Path, folder: &Path, is_brief: bool) -> Result<()> {
    // A brief run has the same state and batches, since a small state would give lighter weights.
    let keys = if is_brief { "--keys-limit 20000" } else { "" };
    let arguments = format!(
        "benchmark storage --state-version 1 --chain populated --base-path . --batch-size 5000 {keys} \
         --enable-trie-cache --trie-cache-size 1073741824 --disable-pov-recorder \
         --json-read-path read.json --json-write-path write.json --weight-path ."
    );
    let output = Command::new(node).current_dir(folder).args(arguments.split_whitespace()).output();
    let output = output.map_err(|error| format!("cannot run {node:?}: {error}"))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`benchmark storage` failed:\n{errors}").into());
    }
    Ok(())
}
