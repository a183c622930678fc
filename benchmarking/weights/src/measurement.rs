//! One run, as its file of raw results has it, and the weights that it comes to.

use crate::{
    Result,
    fit::{Benchmark, Line, Point},
    results::Run,
};
use assay_reference::{BlobId, Figure, Kind, Profile, Speeds, crowded_ratio, quiet, steady_ratio};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{collections::BTreeMap, iter::zip};

/// A change of speed that makes a run's calibration doubtful.
const DRIFT: f64 = 1.15;

/// A run, and how it was made.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The samples.
    #[serde(flatten)]
    pub run: Run,
    /// Files of version 1 have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
}

/// What a run measured, and the yardsticks beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Method {
    /// The runtime.
    pub runtime: BlobId,
    /// The pallet's path in that runtime, or the name of a run that is not of a pallet.
    pub subject: String,
    /// Whether it took too few samples for real weights.
    pub is_brief: bool,
    /// The picoseconds that the yardstick took beside each sample, by benchmark and point.
    pub yardsticks: BTreeMap<String, Vec<Vec<u64>>>,
}

impl From<Run> for Measurement {
    fn from(run: Run) -> Self {
        Self { run, method: None }
    }
}

impl Measurement {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Rest {
            method: Option<Method>,
        }

        // The SDK turns on `arbitrary_precision`, under which flattened fields cannot read fractions.
        let Rest { method } = serde_json::from_slice(json)?;
        let measurement = Self { run: serde_json::from_slice(json)?, method };
        measurement.check()?;
        Ok(measurement)
    }

    fn check(&self) -> Result<()> {
        let is_whole = |speeds: &Speeds| Kind::ALL.iter().all(|kind| speeds.contains_key(kind));
        if self.run.probes.is_empty() || !self.run.probes.iter().all(is_whole) {
            return Err("some of its probes are missing".into());
        }
        for benchmark in &self.run.benchmarks {
            let counts = || benchmark.points.iter().map(|point| point.nanoseconds.len());
            let has_samples = counts().min().is_some_and(|count| count > 0);
            let is_paired = |times: &Vec<Vec<u64>>| counts().eq(times.iter().map(Vec::len));
            if !has_samples || !self.yardsticks_of(benchmark).is_none_or(is_paired) {
                return Err(format!("some samples of {} are missing", benchmark.name).into());
            }
        }
        Ok(())
    }

    pub(crate) fn to_json(&self) -> Result<String> {
        // A line for each benchmark and each point keeps the files small, and their history readable.
        let json = serde_json::to_string(self)?
            .replace("{\"name\"", "\n{\"name\"")
            .replace("{\"at\"", "\n  {\"at\"")
            .replace("\"method\":{", "\n\"method\":{")
            .replace("]],\"", "]],\n  \"");
        Ok(json + "\n")
    }

    fn yardsticks_of(&self, benchmark: &Benchmark) -> Option<&Vec<Vec<u64>>> {
        self.method.as_ref()?.yardsticks.get(&benchmark.name)
    }

    /// The reference's figure for the yardstick of `kind`, and this machine's quiet nanoseconds at it.
    fn yardstick<'a>(&self, profile: &'a Profile, kind: Kind) -> Option<(&'a Figure, f64)> {
        let benchmarks = self.run.benchmarks.iter().filter(|benchmark| benchmark.kind == kind);
        let samples = benchmarks.filter_map(|it| self.yardsticks_of(it)).flatten().flatten();
        let times: Vec<f64> = samples.map(|picoseconds| *picoseconds as f64 / 1e3).collect();
        let reference = profile.yardstick(kind)?;
        (!times.is_empty()).then(|| (reference, quiet(times)))
    }

    /// The figure of `profile` that `kind` rests on, and how many times this machine's time that is.
    pub fn scale<'a>(&self, profile: &'a Profile, kind: Kind) -> (&'a Figure, f64) {
        match self.yardstick(profile, kind) {
            Some((reference, here)) => (reference, reference.value / here),
            None => (&profile.nanoseconds[&kind.probed_as()], self.run.scale(profile, kind)),
        }
    }

    /// Whether `kind` is scaled by Assay's own code, for want of a yardstick.
    pub(crate) fn is_scaled_by_product(&self, profile: &Profile, kind: Kind) -> bool {
        self.yardstick(profile, kind).is_none() && !kind.probed_as().has_fixed_probe()
    }

    /// `benchmark` with one time for each point: what it takes while its yardstick is at its quiet time.
    pub fn without_drift(&self, profile: &Profile, benchmark: &Benchmark) -> Option<Benchmark> {
        let (_, quiet_time) = self.yardstick(profile, benchmark.kind)?;
        let steady = |(point, yardsticks): (&Point, &Vec<u64>)| {
            let pairs = zip(&point.nanoseconds, yardsticks);
            let pairs = pairs.map(|(time, beside)| (*time as f64, *beside as f64 / 1e3));
            let ratio = match benchmark.kind {
                // The engine fills the core's idle time, so a second thread there costs it more than the library.
                Kind::RandomxHash => crowded_ratio(pairs),
                _ => steady_ratio(pairs),
            };
            Point { at: point.at.clone(), nanoseconds: vec![(ratio * quiet_time).ceil() as u64] }
        };
        let points = zip(&benchmark.points, self.yardsticks_of(benchmark)?).map(steady).collect();
        Some(Benchmark { points, ..benchmark.clone() })
    }

    /// A benchmark's picoseconds on `profile`'s machine, with the margin.
    pub fn calibrated(&self, profile: &Profile, benchmark: &Benchmark) -> Line {
        let Some(steady) = self.without_drift(profile, benchmark) else {
            return self.run.calibrated(profile, benchmark);
        };
        let (_, scale) = self.scale(profile, benchmark.kind);
        steady.fit(scale * profile.margin)
    }

    /// A hash of its weights under `profile`, which no header or template changes.
    pub(crate) fn weights_hash(&self, profile: &Profile) -> String {
        let weight = |it: &Benchmark| {
            let lines =
                [self.calibrated(profile, it), it.reads.clone(), it.writes.clone(), it.proof()];
            (it.name.clone(), lines)
        };
        let weights: Vec<_> = self.run.benchmarks.iter().map(weight).collect();
        hex::encode(Sha256::digest(serde_json::to_vec(&weights).expect("every key is a string")))
    }

    /// Why its weights are doubtful, if it says how it was made.
    pub(crate) fn doubts(&self) -> Vec<String> {
        let Some(method) = &self.method else { return Vec::new() };
        let brief = "this was a brief run, with too few samples for real weights";
        let mut doubts = Vec::from_iter(method.is_brief.then(|| brief.into()));
        let mut kinds: Vec<_> = self.run.kinds().map(Kind::probed_as).collect();
        kinds.sort();
        kinds.dedup();
        doubts.extend(kinds.into_iter().filter_map(|kind| drift_at(kind, &self.run.probes)));
        doubts
    }
}

/// A warning, if the `probes` of one run disagree about `kind`.
pub(crate) fn drift_at(kind: Kind, probes: &[Speeds]) -> Option<String> {
    let times = || probes.iter().map(|speeds| speeds[&kind]);
    let spread = times().fold(0.0, f64::max) / times().fold(f64::INFINITY, f64::min);
    let percent = 100.0 * (spread - 1.0);
    (spread > DRIFT)
        .then(|| format!("this machine's speed at {kind} drifted by {percent:.0}% during the run"))
}
