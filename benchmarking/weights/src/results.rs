//! Runs, with the probes that were taken around them.

use crate::fit::{Benchmark, Line};
use assay_reference::{Kind, Machine, Profile, Speeds, quiet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The names of the two runs that are not of a pallet.
pub(crate) const OVERHEAD: &str = "overhead";
pub(crate) const STORAGE: &str = "storage";

/// The part of a [`Calibration`](crate::Calibration) that has no yardsticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// The reference machine.
    pub profile: Profile,
    /// Each pallet's run, and those named `overhead` and `storage`.
    pub runs: BTreeMap<String, Run>,
}

/// The benchmarks that one command measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Where and when.
    pub machine: Machine,
    /// That machine's speeds before the first pass over the benchmarks, and after each.
    pub probes: Vec<Speeds>,
    /// The measurements.
    pub benchmarks: Vec<Benchmark>,
}

impl Run {
    /// How many times as long `profile`'s machine takes over `kind` by its probe, before the margin.
    pub fn scale(&self, profile: &Profile, kind: Kind) -> f64 {
        profile.scale(kind, quiet(self.probes.iter().map(|speeds| speeds[&kind.probed_as()])))
    }

    /// Whether it ran on `profile`'s machine: one that is recognised, or the very run that gave the profile.
    pub fn is_on_reference(&self, profile: &Profile) -> bool {
        let is_unscaled = |kind: &Kind| (self.scale(profile, *kind) - 1.0).abs() < 1e-9;
        profile.is_measured_on(&self.machine) || Kind::ALL.iter().all(is_unscaled)
    }

    /// A benchmark's picoseconds on `profile`'s machine by its probe, with the margin.
    pub fn calibrated(&self, profile: &Profile, benchmark: &Benchmark) -> Line {
        let mut line = benchmark.fit(self.scale(profile, benchmark.kind) * profile.margin);
        // That benchmark does all of its probe's work, so only a disturbed probe can make it the faster.
        if benchmark.kind == Kind::RandomxHash {
            let least = 1e3 * profile.nanoseconds[&benchmark.kind].value * profile.margin;
            line.base = line.base.max(least.ceil() as u64);
        }
        line
    }

    /// The kinds of work that its benchmarks measure.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        let is_measured = |kind: &Kind| self.benchmarks.iter().any(|it| it.kind == *kind);
        Kind::PRICED.iter().copied().filter(is_measured)
    }
}
