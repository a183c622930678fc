//! Writes a calibration's files.

use crate::{
    Result,
    calibration::Calibration,
    files::write,
    render::{Destination, Template, weight_file},
    report,
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Where a calibration is written, and in what style.
pub struct Output<'a> {
    /// The folder for the results and the report.
    pub results: &'a Path,
    /// The folder for the weight files.
    pub weights: &'a Path,
    /// A folder of pallets' crates. Each of them gets its own weights.
    pub crates: Option<&'a Path>,
    /// The style of the pallets' files in `weights`, if it is not Assay's.
    pub template: Option<&'a Template>,
}

impl Output<'_> {
    /// Makes the folders, so that one that cannot be made costs no run.
    pub fn prepare(&self) -> Result<()> {
        if let Some(crates) = self.crates.filter(|crates| !crates.is_dir()) {
            return Err(format!("there is no folder of crates {crates:?}").into());
        }
        for folder in [self.results, self.weights] {
            let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            writable.map_err(|error| format!("cannot write in {folder:?}: {error}"))?;
        }
        Ok(())
    }

    /// Where the report is.
    pub fn report(&self) -> PathBuf {
        self.results.join("report.html")
    }

    /// Replaces `old` with `new`. Results that have not changed keep their files as they are.
    pub fn write(&self, old: &Calibration, new: &Calibration) -> Result<()> {
        // The results come first, so that a fault in a template loses no measurement.
        let profile = Calibration::profile_in(self.results);
        if old.profile != new.profile || !profile.exists() {
            write(&profile, &new.profile.to_toml())?;
        }
        for (name, run) in new.runs.iter().filter(|(name, run)| old.runs.get(*name) != Some(run)) {
            write(&Calibration::run_in(self.results, name), &run.to_json()?)?;
        }
        for name in old.runs.keys().filter(|name| !new.runs.contains_key(*name)) {
            fs::remove_file(Calibration::run_in(self.results, name))?;
            // The user may have moved that one already.
            let _ = fs::remove_file(self.weights.join(format!("{name}.rs")));
        }

        write(&self.report(), &report::page(old, new))?;
        for (path, contents) in self.weight_files(new)? {
            write(&path, &contents)?;
        }
        if let Some(template) = self.template {
            write(&Template::file_in(self.results), template.text())?;
        }
        Ok(())
    }

    /// The path and the contents of each weight file.
    pub fn weight_files(&self, calibration: &Calibration) -> Result<Vec<(PathBuf, String)>> {
        let mut files = Vec::new();
        for (name, run) in &calibration.runs {
            let (path, destination) = match self.crate_of(name) {
                Some(folder) => (folder.join("src/weights/measured.rs"), Destination::Crate),
                None => {
                    (self.weights.join(format!("{name}.rs")), Destination::Runtime(self.template))
                }
            };
            files.push((path, weight_file(&calibration.profile, run, destination)?));
        }
        Ok(files)
    }

    /// The crate of `pallet_sum_trie` is in the folder `sum-trie`.
    fn crate_of(&self, name: &str) -> Option<PathBuf> {
        let folder = self.crates?.join(name.strip_prefix("pallet_")?.replace('_', "-"));
        folder.join("Cargo.toml").exists().then_some(folder)
    }
}
