//! `benchmark audit`.

use super::audited_node::{AssayNode, BareNode};
use assay_audit::{CaseFile, Findings, Plan};
use assay_reference::{Blob, Profile};
use sc_cli::{CliConfiguration, ImportParams, Result, SharedParams};
use sc_service::{BasePath, Configuration};
use std::{fs, path::PathBuf};

#[derive(Debug, clap::Parser)]
pub struct AuditCmd {
    /// Print the results as one JSON object.
    #[arg(long)]
    json: bool,

    /// Audit only these calls, such as RandomX.verify.
    #[arg(long = "call", value_name = "PALLET.CALL")]
    calls: Vec<String>,

    /// Audit this Wasm blob, such as an upgrade with new weights, and not the built-in one.
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,

    /// Take the cases from this TOML file, as a runtime that is not Assay's needs.
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,

    /// Import a few calls of each case, once, on a small state. This finds errors, and ignores ratios.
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

    fn chain_id(&self, _: bool) -> Result<String> {
        Ok("dev".into())
    }

    fn base_path(&self) -> Result<Option<BasePath>> {
        Ok(Some(BasePath::new_temp_dir()?))
    }
}

impl AuditCmd {
    pub fn run(&self, config: Configuration, profile: &Profile) -> Result<()> {
        let findings = self.audit(config, profile).map_err(|error| error.to_string())?;
        if self.json {
            let json =
                serde_json::to_string_pretty(&findings).map_err(|error| error.to_string())?;
            println!("{json}");
        } else {
            print!("{findings}");
        }
        Ok(findings.check()?)
    }

    fn audit(&self, mut config: Configuration, profile: &Profile) -> assay_audit::Result<Findings> {
        let runtime = match &self.runtime {
            Some(path) => Blob::load(path)?,
            None => super::built_in(assay_runtime::WASM_BINARY)?,
        };
        let cases = self.cases.as_deref().map(CaseFile::load).transpose()?;
        for warning in profile.missing_yardsticks() {
            log::warn!("{warning}");
        }
        let folder = config.data_path.clone();
        fs::create_dir_all(&folder)?;
        let plan = Plan {
            profile,
            runtime: &runtime,
            cases: cases.as_ref(),
            calls: &self.calls,
            is_short: self.short,
            folder: &folder,
        };
        if cases.is_some() {
            plan.run(|genesis, cache| Ok(BareNode::start(&mut config, genesis, cache)?))
        } else {
            plan.run(|genesis, cache| Ok(AssayNode::start(&mut config, genesis, cache)?))
        }
    }
}
