//! Reads version 1 of a run's file, which has times and no counts. It gives the weights that it always did.
//!
//! The first files have only probes, which were timed between passes. Later ones also have a yardstick
//! beside each sample of a pallet.

use crate::{
    Result,
    benchmark::{Benchmark, Origin, Point},
    calibration::Run,
    fit::Line,
};
use assay_reference::{BlobId, Kind, Machine, Speeds, median, quiet};
use serde::Deserialize;
use std::{collections::BTreeMap, iter::zip};

#[derive(Deserialize)]
struct File {
    machine: Machine,
    probes: Vec<Speeds>,
    benchmarks: Vec<OldBenchmark>,
    method: Option<Method>,
}

#[derive(Deserialize)]
struct Method {
    runtime: BlobId,
    subject: String,
    is_brief: bool,
    /// Picoseconds, by benchmark, point and sample.
    yardsticks: BTreeMap<String, Vec<Vec<u64>>>,
}

#[derive(Deserialize)]
struct OldBenchmark {
    name: String,
    kind: Kind,
    components: Vec<String>,
    reads: Line,
    writes: Line,
    /// For the costliest storage prefix alone.
    proof_size: Line,
    points: Vec<OldPoint>,
}

#[derive(Deserialize)]
struct OldPoint {
    at: Vec<u32>,
    nanoseconds: Vec<u64>,
}

pub fn parse(name: &str, json: &str) -> Result<Run> {
    let file: File = serde_json::from_str(json)?;
    let is_whole = |speeds: &Speeds| Kind::ALL.iter().all(|kind| speeds.contains_key(kind));
    if file.probes.is_empty() || !file.probes.iter().all(is_whole) {
        return Err("some of its probes are missing".into());
    }
    let benchmarks = file.benchmarks.iter().map(|old| file.convert(old)).collect::<Result<_>>()?;
    let subject = file.method.as_ref().map_or(name, |method| &method.subject);
    Ok(Run::new(subject, benchmarks))
}

impl File {
    fn convert(&self, old: &OldBenchmark) -> Result<Benchmark> {
        let sample_counts = || old.points.iter().map(|point| point.nanoseconds.len());
        let is_paired = |times: &Vec<Vec<u64>>| sample_counts().eq(times.iter().map(Vec::len));
        let has_samples = sample_counts().min().is_some_and(|count| count > 0);
        if !has_samples || !self.yardsticks_of(old).is_none_or(is_paired) {
            return Err(format!("some samples of {} are missing", old.name).into());
        }

        let point = |OldPoint { at, nanoseconds }: &OldPoint| Point {
            at: at.clone(),
            nanoseconds: nanoseconds.clone(),
            ..Point::default()
        };
        let points = old.points.iter().map(point).collect();
        let mut benchmark = Benchmark {
            reads: old.reads.clone(),
            writes: old.writes.clone(),
            proof_size: old.proof_of_all_reads(),
            origin: Origin {
                machine: self.machine.clone(),
                runtime: self.method.as_ref().map(|method| method.runtime.clone()),
                is_brief: self.method.as_ref().is_some_and(|method| method.is_brief),
                measured_profile: false,
            },
            ..Benchmark::new(&old.name, old.kind, old.components.clone(), points)
        };
        match self.yardsticks_of(old) {
            Some(yardsticks) => {
                for (point, beside) in zip(&mut benchmark.points, yardsticks) {
                    point.yardstick_picoseconds = beside.clone();
                }
                benchmark.settle(self.quiet_yardstick(old.kind));
            }
            None => self.settle_by_probes(&mut benchmark),
        }
        Ok(benchmark)
    }

    fn yardsticks_of(&self, benchmark: &OldBenchmark) -> Option<&Vec<Vec<u64>>> {
        self.method.as_ref()?.yardsticks.get(&benchmark.name)
    }

    fn quiet_yardstick(&self, kind: Kind) -> f64 {
        let benchmarks = self.benchmarks.iter().filter(|benchmark| benchmark.kind == kind);
        let samples = benchmarks.filter_map(|it| self.yardsticks_of(it)).flatten().flatten();
        quiet(samples.map(|picoseconds| *picoseconds as f64 / 1e3))
    }

    fn settle_by_probes(&self, benchmark: &mut Benchmark) {
        let (probed, yardsticks_per_probe) = benchmark.kind.estimate_of_yardstick();
        let mut probe = quiet(self.probes.iter().map(|speeds| speeds[&probed]));
        for point in &mut benchmark.points {
            let times = point.nanoseconds.iter().map(|time| *time as f64);
            let is_uneven = matches!(benchmark.kind, Kind::RandomxHash | Kind::Storage);
            point.time = if is_uneven { median(times) } else { quiet(times) } as u64;
            // One hash is all of its probe's work, so only a disturbed probe can be the slower.
            if benchmark.kind == Kind::RandomxHash && point.at.is_empty() {
                probe = probe.min(point.time as f64);
            }
        }
        benchmark.yardstick = probe * yardsticks_per_probe;
        let beside = (1e3 * benchmark.yardstick) as u64;
        for point in &mut benchmark.points {
            point.yardstick_picoseconds = vec![beside; point.nanoseconds.len()];
        }
    }
}

impl OldBenchmark {
    /// These files do not say which prefixes were read, so each read is taken to be the costliest.
    fn proof_of_all_reads(&self) -> Line {
        let slope = |(name, bytes): (&String, &u64)| {
            (name.clone(), bytes.saturating_mul(self.reads.slope(name).max(1)))
        };
        Line {
            base: self.proof_size.base.saturating_mul(self.reads.base.max(1)),
            slopes: self.proof_size.slopes.iter().map(slope).collect(),
        }
    }
}
