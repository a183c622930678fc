//! `upgrade`: replacing the chain's runtime.

use crate::{
    commands::advice::{Advise, sudo_advice},
    error::Result,
    options::Options,
    report::Report,
};
use assay_formats::data;
use assay_sdk::RuntimeBlob;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Upgrade {
    /// The new runtime's Wasm blob.
    file: PathBuf,
    /// Only check the blob against the chain and this node.
    #[arg(long)]
    dry_run: bool,
}

impl Upgrade {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let blob = RuntimeBlob::new(data::read_bounded(&self.file)?)?;
        let versions =
            |old: u32| Report::new().with("old_version", old).with("new_version", blob.version());
        if self.dry_run {
            return Ok(versions(options.connect().await?.check_upgrade(&blob).await?));
        }
        let mut sender = options.sender().await?;
        let (old_version, outcome) = sender.upgrade(&blob).await.advise(sudo_advice)?;
        Ok(versions(old_version).receipt(outcome.receipt))
    }
}
