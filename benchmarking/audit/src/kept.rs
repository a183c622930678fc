//! The last audit, as a folder of results keeps it beside the weights that it was of.

use crate::{Result, page, results::Audit};
use assay_weights::{Calibration, read, write};
use std::{collections::BTreeMap, path::Path};

const AUDIT: &str = "audit.json";
const AUDITED: &str = "audited.json";

/// An audit, and the hash of each run's weights at the time.
pub struct Kept {
    /// Its results.
    pub audit: Audit,
    weights: BTreeMap<String, String>,
}

impl Audit {
    /// Reads a file that `benchmark audit --json` wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let audit = read(path, |json| Ok(serde_json::from_str(json)?))?;
        Ok(audit.ok_or(format!("there is no file {path:?}"))?)
    }
}

impl Kept {
    /// `None` if `folder` has no audit.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        if !folder.join(AUDIT).exists() {
            return Ok(None);
        }
        let weights = read(&folder.join(AUDITED), |json| Ok(serde_json::from_str(json)?))?;
        let audit = Audit::load(&folder.join(AUDIT))?;
        Ok(Some(Self { audit, weights: weights.unwrap_or_default() }))
    }

    /// Takes `audit` for that of a runtime with the weights of `calibration`, replacing `earlier`.
    ///
    /// A blob does not tell which weights it has, so this rejects only what shows that it has others.
    pub fn new(audit: Audit, calibration: &Calibration, earlier: Option<&Self>) -> Result<Self> {
        let weights = calibration.weight_hashes();
        let spec_name = audit.runtime.as_ref().map(|runtime| runtime.spec_name.as_str());
        let had_other_weights =
            |it: &Self| it.audit.runtime == audit.runtime && it.weights != weights;
        let cause = if audit.is_short || audit.is_partial {
            "it was made with --short or --call"
        } else if audit.reference != calibration.profile.name {
            "it is for another reference machine"
        } else if calibration.spec_name().is_some_and(|name| spec_name != Some(name)) {
            "it is of another runtime"
        } else if calibration.origins().any(|origin| origin.machine.date > audit.machine.date) {
            "it is older than they are"
        } else if earlier.is_some_and(had_other_weights) {
            "they have changed since that blob was built"
        } else {
            return Ok(Self { audit, weights });
        };
        Err(format!("this is not an audit of the folder's weights: {cause}").into())
    }

    /// Each of its files, by its name in the folder.
    pub fn files(&self) -> Result<[(&'static str, String); 4]> {
        Ok([
            (AUDIT, self.audit.to_json()),
            (AUDITED, serde_json::to_string_pretty(&self.weights)? + "\n"),
            ("audit.svg", page::chart(&self.audit)),
            ("audit.html", page::html(&self.audit)),
        ])
    }

    /// Writes its files in `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        self.files()?.iter().try_for_each(|(name, contents)| write(&folder.join(name), contents))
    }

    /// Fails unless it is of the weights of `calibration`, and they passed.
    pub fn vouches_for(&self, calibration: &Calibration) -> std::result::Result<(), String> {
        let mut changed = calibration.weight_hashes();
        changed.retain(|name, hash| self.weights.get(name) != Some(hash));
        if !changed.is_empty() {
            let names = Vec::from_iter(changed.into_keys()).join(", ");
            return Err(format!("the last audit was of other weights for {names}"));
        }
        self.audit.check().map_err(|failures| format!("the last audit failed: {failures}"))
    }
}
