//! A folder of raw results: the profile, a file for each run, and the last audit.

use crate::{
    Result,
    fit::Benchmark,
    kept_audit::KeptAudit,
    measurement::Measurement,
    results::{OVERHEAD, Results, STORAGE},
};
use assay_reference::{
    Profile,
    audit::{Audit, Notes},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::ErrorKind::NotFound,
    iter::zip,
    path::{Path, PathBuf},
};

const PROFILE: &str = "profile.toml";
const RUNS: &str = "runs";
const AUDIT: &str = "audit.json";
const AUDITED: &str = "audited.json";

/// The benchmarks that the two runs must have that are not of a pallet.
const CONSTANTS: [(&str, &str); 4] =
    [(OVERHEAD, "block"), (OVERHEAD, "extrinsic"), (STORAGE, "read"), (STORAGE, "write")];

/// Every run, and the profile that they are calibrated to.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    /// The reference machine.
    pub profile: Profile,
    /// Each pallet's run by the name of its file, and those named `overhead` and `storage`.
    pub measurements: BTreeMap<String, Measurement>,
    audit: Option<KeptAudit>,
    /// The hash of each run's weights at the time of that audit.
    audited: BTreeMap<String, String>,
}

impl Calibration {
    /// The file in which `folder` keeps its profile.
    pub fn profile_in(folder: &Path) -> PathBuf {
        folder.join(PROFILE)
    }

    /// Reads `folder`. One that is new, or empty, has no runs and takes `default_profile`.
    pub fn load(folder: &Path, default_profile: &Profile) -> Result<Self> {
        let path = Self::profile_in(folder);
        let profile = if path.exists() { Profile::load(&path)? } else { default_profile.clone() };
        let mut measurements = BTreeMap::new();
        for entry in fs::read_dir(folder.join(RUNS)).into_iter().flatten() {
            let path = entry?.path();
            // A file manager may have left something of its own.
            if path.extension().is_some_and(|extension| extension == "json") {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                measurements.extend(read(&path, Measurement::parse)?.map(|run| (name, run)));
            }
        }
        let audit = read(&folder.join(AUDIT), KeptAudit::parse)?;
        let audited = read(&folder.join(AUDITED), |json| Ok(serde_json::from_slice(json)?))?;

        let calibration =
            Self { profile, measurements, audit, audited: audited.unwrap_or_default() };
        for (run, name) in CONSTANTS {
            if calibration.measurements.contains_key(run)
                && calibration.constant(run, name).is_none()
            {
                return Err(format!("the {run} run in {folder:?} has no {name} benchmark").into());
            }
        }
        Ok(calibration)
    }

    /// Each file of that folder, by its path in it.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        let mut files = vec![(PROFILE.into(), self.profile.to_toml())];
        for (name, measurement) in &self.measurements {
            files.push((Self::file_of_run(name), measurement.to_json()?));
        }
        if let Some(kept) = &self.audit {
            files.push((AUDIT.into(), kept.json.clone()));
            files.push((AUDITED.into(), serde_json::to_string_pretty(&self.audited)? + "\n"));
        }
        Ok(files)
    }

    pub(crate) fn file_of_run(name: &str) -> String {
        format!("{RUNS}/{name}.json")
    }

    /// The last audit.
    pub fn audit(&self) -> Option<(&Audit, &Notes)> {
        self.audit.as_ref().map(|kept| (&kept.audit, &kept.notes))
    }

    /// Keeps the audit in the file at `path`, as that of a runtime with the present weights.
    pub fn keep_audit(&mut self, path: &Path) -> Result<()> {
        let kept = read(path, KeptAudit::parse)?.ok_or(format!("there is no file {path:?}"))?;
        let hash =
            |(name, run): (&String, &Measurement)| (name.clone(), run.weights_hash(&self.profile));
        let audited = self.measurements.iter().map(hash).collect();
        if let Some(cause) = self.objection_to(&kept, &audited) {
            return Err(format!("{path:?} is not an audit of these weights: {cause}").into());
        }
        self.audited = audited;
        self.audit = Some(kept);
        Ok(())
    }

    /// A blob does not tell which weights it has, so this finds only what shows that it has others.
    fn objection_to(
        &self,
        KeptAudit { audit, notes, .. }: &KeptAudit,
        weights: &BTreeMap<String, String>,
    ) -> Option<&'static str> {
        let spec_name = notes.runtime.as_ref().map(|runtime| &runtime.spec_name);
        let is_same_blob = self.audit().is_some_and(|(_, kept)| kept.runtime == notes.runtime);
        if notes.is_short || notes.is_partial {
            Some("it was made with --short or --call")
        } else if audit.reference != self.profile.name {
            Some("it is for another reference machine")
        } else if self.spec_name().is_some_and(|name| spec_name != Some(name)) {
            Some("it is of another runtime")
        } else if self.measurements.values().any(|it| it.run.machine.date > audit.machine.date) {
            Some("it is older than they are")
        } else if is_same_blob && self.audited != *weights {
            Some("they have changed since that blob was built")
        } else {
            None
        }
    }

    /// Gives the run `name` the proof sizes of `counted`, which must be the same work, and keeps its times.
    ///
    /// A larger proof only lets fewer calls into a block, so an audit still holds unless one has shrunk.
    pub fn take_proof_sizes(&mut self, name: &str, counted: &[Benchmark]) -> Result<()> {
        let measurement = self.measurements.get_mut(name);
        let measurement = measurement.ok_or(format!("{name} has no times yet; calibrate it"))?;
        let was_audited = self.audited.get(name) == Some(&measurement.weights_hash(&self.profile));
        let timed = &mut measurement.run.benchmarks;
        if timed.len() != counted.len() || !zip(&*timed, counted).all(|(a, b)| a.is_same_work(b)) {
            return Err(format!("more than the proofs of {name} has changed; calibrate it").into());
        }

        let mut has_shrunk = false;
        for (old, new) in zip(timed, counted) {
            has_shrunk |= !new.proof_size.covers(&old.proof_size);
            old.proof_size = new.proof_size.clone();
        }
        if was_audited && !has_shrunk {
            self.audited.insert(name.into(), measurement.weights_hash(&self.profile));
        }
        Ok(())
    }

    /// The name of the runtime that was measured, if the results say.
    pub(crate) fn spec_name(&self) -> Option<&String> {
        let mut methods = self.measurements.values().filter_map(|it| it.method.as_ref());
        methods.next().map(|method| &method.runtime.spec_name)
    }

    /// Why the weights of one run should not be relied on yet.
    pub fn warnings_for(&self, name: &str) -> Vec<String> {
        let measurement = &self.measurements[name];
        let mut warnings = measurement.doubts();
        let Some(kept) = &self.audit else {
            warnings.push("these weights have not been audited".into());
            return warnings;
        };
        let failed = kept.failed_calls().join(", ");
        if self.audited.get(name) != Some(&measurement.weights_hash(&self.profile)) {
            warnings.push("the last audit was of other weights".into());
        } else if !failed.is_empty() {
            warnings.push(format!("the last audit failed for {failed}"));
        }
        warnings
    }

    /// Each warning once, with the runs that it is of.
    pub fn warnings(&self) -> Vec<String> {
        let mut runs = BTreeMap::<_, BTreeSet<&str>>::new();
        for name in self.measurements.keys() {
            for warning in self.warnings_for(name) {
                runs.entry(warning).or_default().insert(name);
            }
        }
        let line = |(warning, names): (String, BTreeSet<&str>)| {
            if names.len() == self.measurements.len() {
                return warning;
            }
            format!("{warning} ({})", Vec::from_iter(names).join(", "))
        };
        runs.into_iter().map(line).collect()
    }

    /// The calibrated picoseconds of a benchmark that has no components.
    pub(crate) fn constant(&self, run: &str, name: &str) -> Option<u64> {
        let measurement = self.measurements.get(run)?;
        let benchmark = measurement.run.benchmarks.iter().find(|it| it.name == name)?;
        Some(measurement.calibrated(&self.profile, benchmark).base)
    }
}

/// `None` if there is no such file.
fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<Option<T>> {
    let parsed = match fs::read(path) {
        Ok(bytes) => parse(&bytes),
        Err(error) if error.kind() == NotFound => return Ok(None),
        Err(error) => Err(error.into()),
    };
    Ok(Some(parsed.map_err(|error| format!("{path:?}: {error}"))?))
}

impl From<&Results> for Calibration {
    fn from(results: &Results) -> Self {
        let runs = results.runs.iter().map(|(name, run)| (name.clone(), run.clone().into()));
        let profile = results.profile.clone();
        Self { profile, measurements: runs.collect(), audit: None, audited: BTreeMap::new() }
    }
}

impl Results {
    /// Reads a folder of [`Self::files`].
    pub fn load(folder: &Path) -> Result<Self> {
        let profile = Profile::load(&Calibration::profile_in(folder))?;
        let measurements = Calibration::load(folder, &profile)?.measurements.into_iter();
        Ok(Self { profile, runs: measurements.map(|(name, it)| (name, it.run)).collect() })
    }

    /// Each file of that folder, by its path in it.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        Calibration::from(self).files()
    }
}
