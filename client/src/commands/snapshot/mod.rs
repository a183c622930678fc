//! `snapshot`: a published root, with a receipt for each row.

mod build;
mod check;
mod handout;
mod publish;
mod sample;
mod series;
mod trusted;

use super::account_argument::Account;
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_sdk::SeriesId;
use assay_snapshot::{Heading, check_private};
use std::path::Path;

pub const EXAMPLES: &str = "\
Examples:
  assay snapshot build export.csv --key-column email --weight-column btc --decimals 8 \\
      --asset BTC --label 2026-05-31 --salt-file salt.txt --out may-31
  assay snapshot publish may-31
  assay snapshot list 0
  assay snapshot receipt may-31 --key ada@example.com > receipt.json
  assay snapshot check receipt.json --series 0 --key ada@example.com";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a table's receipts, and the page that checks them. No node is needed.
    Build(build::Build),
    /// Put a snapshot's root on chain.
    Publish(publish::Publish),
    /// List the snapshots of a series, or without one all series.
    List {
        series: Option<SeriesId>,
        /// Only the series of this account.
        #[arg(long, value_name = "ACCOUNT", conflicts_with = "series")]
        owner: Option<Account>,
    },
    /// Write one person's receipt from each folder to standard output. No node is needed.
    Receipt(handout::FindReceipt),
    /// Write a page that checks the receipts of several assets to standard output. No node is needed.
    Page(handout::Folders),
    /// Check that the amount of each of one person's receipts is in its snapshot's total.
    Check(check::Check),
    /// Write rows that are drawn by weight, with their proofs, to standard output. No node is needed.
    Sample(sample::MakeSample),
    /// Check that a sample has the rows that your seed draws.
    CheckSample(sample::CheckSample),
    /// Delete the oldest snapshot of a series after its retention time, and get its deposit back.
    Prune { series: SeriesId, index: u32 },
    /// Delete a series that has no snapshots, and get its deposit back.
    Close { series: SeriesId },
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Build(build) => build.run(),
            Self::Publish(publish) => publish.run(options).await,
            Self::List { series: Some(id), .. } => series::list_snapshots(options, id).await,
            Self::List { series: None, owner } => series::list(options, owner).await,
            Self::Receipt(receipt) => receipt.run(),
            Self::Page(folders) => folders.print_page(),
            Self::Check(check) => check.run(options).await,
            Self::Sample(sample) => sample.run(),
            Self::CheckSample(check) => check.run(options).await,
            Self::Prune { series, index } => series::prune(options, series, index).await,
            Self::Close { series } => series::close(options, series).await,
        }
    }
}

/// A snapshot's label and unit, and its `sum` as an amount.
fn heading_report(Heading { label, unit }: &Heading, sum: u64) -> Report {
    Report::new()
        .quoted("label", label)
        .amount("total", unit.amount_of(sum))
        .quoted("asset", &unit.asset)
        .with("decimals", unit.decimals)
}

/// Receipts must not be redirected into a folder that is there to be hosted.
fn check_output_is_private() -> Result<()> {
    check_private(Path::new("/dev/stdout"))
        .map_err(|error| Error::from(error).about("standard output"))
}
