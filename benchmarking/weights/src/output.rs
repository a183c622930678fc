//! Writes a calibration's files.

use crate::{Result, calibration::Calibration, render, report, template::Template};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Where a calibration is written, and in what style.
pub struct Output<'a> {
    /// The folder for the raw results and the report.
    pub results: &'a Path,
    /// The folder for the weight files.
    pub weights: &'a Path,
    /// The style of the pallets' files, if it is not Assay's.
    pub template: Option<&'a Template>,
}

impl Output<'_> {
    /// Makes the folders, so that one that cannot be made costs no run.
    pub fn prepare(&self) -> Result<()> {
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

    /// Writes `new` in the place of `old`.
    pub fn write(&self, old: &Calibration, new: &Calibration) -> Result<()> {
        // The raw results come first, so that a fault in a template loses no measurement.
        for (name, contents) in new.files()? {
            write(&self.results.join(name), &contents)?;
        }
        for name in old.measurements.keys().filter(|name| !new.measurements.contains_key(*name)) {
            fs::remove_file(self.results.join(Calibration::file_of_run(name)))?;
            // The user may have moved that one already.
            let _ = fs::remove_file(self.weights.join(format!("{name}.rs")));
        }
        write(&self.report(), &report::page(new))?;
        for (name, contents) in render::weight_files(new, self.template)? {
            write(&self.weights.join(name), &contents)?;
        }
        if let Some(template) = self.template {
            write(&Template::file_in(self.results), template.text())?;
        }
        Ok(())
    }
}

/// Writes a file unless that would not change it, so that Cargo rebuilds nothing for it.
pub fn write(path: &Path, contents: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, contents));
    Ok(written.map_err(|error| format!("cannot write {path:?}: {error}"))?)
}
