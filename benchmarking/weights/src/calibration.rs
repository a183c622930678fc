//! A folder of results: the profile, and a file for each pallet.

use crate::{
    Result,
    benchmark::{Benchmark, Origin},
    files::read,
    released,
};
use assay_reference::Profile;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

pub(crate) const OVERHEAD: &str = "overhead";
pub(crate) const STORAGE: &str = "storage";
/// The runs that give constants, and not a `WeightInfo`.
pub(crate) const CONSTANTS: [&str; 2] = [OVERHEAD, STORAGE];

const RUNS: &str = "runs";
/// Files of version 1 state none.
pub(crate) const VERSION: u32 = 2;

/// Every run, and the profile that they are calibrated to.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    /// The reference machine.
    pub profile: Profile,
    /// Each run by the name of its files.
    pub runs: BTreeMap<String, Run>,
}

/// The benchmarks of one pallet, of the overheads or of storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    version: u32,
    /// The pallet's path in the runtime, such as `pallet_jobs` or `crate::gate`.
    pub subject: String,
    /// In the order of the weight file.
    pub benchmarks: Vec<Benchmark>,
}

impl Calibration {
    /// The file in which `folder` keeps its profile.
    pub fn profile_in(folder: &Path) -> PathBuf {
        folder.join("profile.toml")
    }

    pub(crate) fn run_in(folder: &Path, name: &str) -> PathBuf {
        folder.join(RUNS).join(format!("{name}.json"))
    }

    /// Reads `folder`. One that is new, or empty, has no runs and takes `default_profile`.
    pub fn load(folder: &Path, default_profile: &Profile) -> Result<Self> {
        let path = Self::profile_in(folder);
        let profile = if path.exists() { Profile::load(&path)? } else { default_profile.clone() };
        let mut runs = BTreeMap::new();
        for entry in fs::read_dir(folder.join(RUNS)).into_iter().flatten() {
            let path = entry?.path();
            // A file manager may have left something of its own.
            if path.extension().is_some_and(|extension| extension == "json") {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let run = read(&path, |json| Run::parse(&name, json))?;
                runs.extend(run.map(|run| (name, run)));
            }
        }
        Ok(Self { profile, runs })
    }

    /// Where each benchmark was timed.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.runs.values().flat_map(|run| &run.benchmarks).map(|benchmark| &benchmark.origin)
    }

    /// The name of the runtime that was measured, if the results say.
    pub fn spec_name(&self) -> Option<&str> {
        self.origins().find_map(|origin| Some(origin.runtime.as_ref()?.spec_name.as_str()))
    }

    /// A hash of each run's weights, which no header or template changes.
    pub fn weight_hashes(&self) -> BTreeMap<String, String> {
        let hash = |run: &Run| {
            let lines = |it: &Benchmark| {
                let time = it.weight(&self.profile);
                (
                    it.name.clone(),
                    [time, it.reads.clone(), it.writes.clone(), it.proof_size.clone()],
                )
            };
            let weights: Vec<_> = run.benchmarks.iter().map(lines).collect();
            let json = serde_json::to_vec(&weights).expect("every key is a string");
            hex::encode(Sha256::digest(json))
        };
        self.runs.iter().map(|(name, run)| (name.clone(), hash(run))).collect()
    }

    /// The picoseconds of a database read and of a write, if storage was measured.
    pub(crate) fn database_weights(&self) -> Option<[u64; 2]> {
        let storage = self.runs.get(STORAGE)?;
        let weight = |name| Some(storage.benchmark(name)?.weight(&self.profile).base);
        Some([weight("read")?, weight("write")?])
    }
}

impl Run {
    pub(crate) fn new(subject: &str, benchmarks: Vec<Benchmark>) -> Self {
        Self { version: VERSION, subject: subject.into(), benchmarks }
    }

    /// The benchmark called `name`.
    pub fn benchmark(&self, name: &str) -> Option<&Benchmark> {
        self.benchmarks.iter().find(|benchmark| benchmark.name == name)
    }

    fn parse(name: &str, json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }

        let run: Self = match serde_json::from_str::<Versioned>(json)?.version {
            None => released::parse(name, json)?,
            Some(VERSION) => serde_json::from_str(json)?,
            Some(other) => return Err(format!("version {other} needs a newer assay-node").into()),
        };
        match run.benchmarks.iter().find(|benchmark| !benchmark.is_whole()) {
            Some(broken) => Err(format!("some samples of {} are missing", broken.name).into()),
            None => Ok(run),
        }
    }

    pub(crate) fn to_json(&self) -> Result<String> {
        // A line for each benchmark and each point keeps the files small, and their history readable.
        let json = serde_json::to_string(self)?
            .replace("{\"name\"", "\n{\"name\"")
            .replace("\"origin\":{", "\n  \"origin\":{")
            .replace("{\"at\"", "\n  {\"at\"");
        Ok(json + "\n")
    }
}
