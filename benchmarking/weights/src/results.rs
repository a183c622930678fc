//! Raw results: one JSON file for each pallet, one for the overheads, and one for storage.

use crate::{
    Result,
    fit::{Benchmark, Line},
};
use assay_reference::{Kind, Machine, Profile, Speeds, quiet};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fs, path::Path};

/// The names of the two runs that are not of a pallet.
pub(crate) const OVERHEAD: &str = "overhead";
pub(crate) const STORAGE: &str = "storage";
/// The benchmarks that those two must have.
const CONSTANTS: [(&str, &str); 4] =
    [(OVERHEAD, "block"), (OVERHEAD, "extrinsic"), (STORAGE, "read"), (STORAGE, "write")];

/// Every run, by name, and the profile that they are calibrated to.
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
    /// How many times as long `profile`'s machine takes over `kind`, before the margin.
    pub fn scale(&self, profile: &Profile, kind: Kind) -> f64 {
        profile.scale(kind, quiet(self.probes.iter().map(|speeds| speeds[&kind])))
    }

    /// Whether it ran on `profile`'s machine: one that is recognised, or the very run that gave the profile.
    pub fn is_on_reference(&self, profile: &Profile) -> bool {
        let is_unscaled = |kind: &Kind| (self.scale(profile, *kind) - 1.0).abs() < 1e-9;
        profile.is_measured_on(&self.machine) || Kind::ALL.iter().all(is_unscaled)
    }

    /// A benchmark's picoseconds on `profile`'s machine, with the margin.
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
        Kind::ALL.iter().copied().filter(|kind| self.benchmarks.iter().any(|it| it.kind == *kind))
    }
}

impl Results {
    /// Reads a folder of [`Self::files`].
    pub fn load(folder: &Path) -> Result<Self> {
        let mut runs = BTreeMap::new();
        for entry in fs::read_dir(folder.join("runs")).into_iter().flatten() {
            let path = entry?.path();
            let run: Run = serde_json::from_slice(&fs::read(&path)?)
                .map_err(|error| format!("{path:?}: {error}"))?;
            runs.insert(path.file_stem().unwrap_or_default().to_string_lossy().into(), run);
        }
        let results = Self { profile: Profile::load(&folder.join("profile.toml"))?, runs };
        for (run, name) in CONSTANTS {
            if results.runs.contains_key(run) && results.constant(run, name).is_none() {
                return Err(format!("the {run} run in {folder:?} has no {name} benchmark").into());
            }
        }
        Ok(results)
    }

    /// Each file of that folder, by its path in it.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        let mut files = vec![("profile.toml".into(), self.profile.to_toml())];
        for (name, run) in &self.runs {
            // A line for each benchmark and each point keeps the files small, and their history readable.
            let json = serde_json::to_string(run)?
                .replace("{\"name\"", "\n{\"name\"")
                .replace("{\"at\"", "\n  {\"at\"");
            files.push((format!("runs/{name}.json"), json + "\n"));
        }
        Ok(files)
    }

    /// The calibrated picoseconds of a benchmark that has no components.
    pub(crate) fn constant(&self, run: &str, name: &str) -> Option<u64> {
        let run = self.runs.get(run)?;
        Some(run.calibrated(&self.profile, run.benchmarks.iter().find(|it| it.name == name)?).base)
    }
}
