//! `benchmark audit`.

use super::audited_node::{AssayNode, BareNode};
use assay_audit::{Audit, Auditor, CaseFile, Kept};
use assay_reference::{Blob, Profile};
use assay_weights::Calibration;
use sc_cli::{CliConfiguration, ImportParams, Result, SharedParams};
use sc_service::{BasePath, Configuration};
use std::{fs, path::PathBuf};

#[derive(Debug, clap::Parser)]
pub struct AuditCmd {
    /// Print the results as one JSON object.
    #[arg(long)]
    json: bool,

    /// Keep the audit in this folder of `calibrate`, and repeat only the calls that changed since its last.
    #[arg(long, value_name = "DIR", conflicts_with_all = ["calls", "short"])]
    output: Option<PathBuf>,

    /// Repeat every call, and not only those whose work or weight has changed.
    #[arg(long, requires = "output")]
    all: bool,

    /// Audit only these calls, such as RandomX.verify.
    #[arg(long = "call", value_name = "PALLET.CALL")]
    calls: Vec<String>,

    /// Audit this Wasm blob, such as an upgrade with new weights, and not the built-in one.
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,

    /// Take the cases from this TOML file, as a runtime that is not Assay's needs.
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,

    /// Import a few calls of each case, once, on a small state. This finds errors, and ignores times.
    #[arg(long)]
    short: bool,

    #[command(flatten)]
    shared_params: SharedParams,
    #[command(flatten)]
    import_params: ImportParams,
}

impl CliConfiguration for AuditCmd {
    fn shared_params(&self) -> &SharedParams {
        &self.shared_params
    }

    fn import_params(&self) -> Option<&ImportParams> {
        Some(&self.import_params)
    }

    fn log_filters(&self) -> Result<String> {
        // What a runtime logs of one call, it logs again for every call in every import of a full block.
        let quiet = ["off,assay=info".into()];
        Ok([&quiet, self.shared_params.log_filters()].concat().join(","))
    }

    fn chain_id(&self, _: bool) -> Result<String> {
        Ok("dev".into())
    }

    fn base_path(&self) -> Result<Option<BasePath>> {
        Ok(Some(BasePath::new_temp_dir()?))
    }
}

impl AuditCmd {
    pub fn folder(&self) -> Option<&PathBuf> {
        self.output.as_ref()
    }

    pub fn run(&self, config: Configuration, profile: &Profile) -> assay_audit::Result<()> {
        let mut earlier = None;
        let mut calibration = None;
        if let Some(folder) = &self.output {
            calibration =
                Some(Calibration::load(folder, profile)?).filter(|it| !it.runs.is_empty());
            if calibration.is_none() {
                return Err(format!("there are no results in {folder:?}").into());
            }
            earlier = Kept::load(folder)?;
        }

        let reusable = earlier.as_ref().filter(|_| !self.all).map(|kept| &kept.audit);
        let audit = self.audit(config, profile, reusable)?;
        print!("{}", if self.json { audit.to_json() } else { audit.to_string() });
        let verdict = audit.check();
        if let Some((folder, calibration)) = self.output.as_ref().zip(calibration) {
            Kept::new(audit, &calibration, earlier.as_ref())?.write(folder)?;
        }
        Ok(verdict?)
    }

    fn audit(
        &self,
        mut config: Configuration,
        profile: &Profile,
        earlier: Option<&Audit>,
    ) -> assay_audit::Result<Audit> {
        let runtime = match &self.runtime {
            Some(path) => Blob::load(path)?,
            None => super::built_in(assay_runtime::WASM_BINARY)?,
        };
        let cases = self.cases.as_deref().map(CaseFile::load).transpose()?;
        let folder = config.data_path.clone();
        fs::create_dir_all(&folder)?;
        let auditor = Auditor {
            profile,
            runtime: &runtime,
            cases: cases.as_ref(),
            calls: &self.calls,
            earlier,
            is_short: self.short,
            folder: &folder,
        };
        let survey = auditor
            .survey(|genesis, role| Ok(BareNode::start(&mut config, &runtime, genesis, role)?))?;
        // Assay's own node builds RandomX's dataset at once, which only true times need.
        if cases.is_some() || self.short {
            auditor.run(&survey, |genesis, role| {
                Ok(BareNode::start(&mut config, &runtime, genesis, role)?)
            })
        } else {
            auditor.run(&survey, |genesis, role| Ok(AssayNode::start(&mut config, genesis, role)?))
        }
    }
}
