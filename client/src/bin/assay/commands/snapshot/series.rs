//! The commands that change or list series on chain.

use super::heading_report;
use crate::{
    commands::account_argument::Account, options::Options, report::Report, terminal::note,
};
use assay_client::Result;
use assay_sdk::{PublishedRoot, Sender, SeriesId, SeriesRecord, calls, runtime::snapshots::events};
use assay_snapshot::{Folder, Heading, Manifest, Unit};
use std::path::PathBuf;

const DAY: u64 = 24 * 60 * 60;

#[derive(clap::Args)]
pub struct Publish {
    /// The folder that `build` wrote.
    dir: PathBuf,
    /// The signer's series to add it to [default: a new one].
    #[arg(long, value_name = "ID")]
    series: Option<SeriesId>,
    /// The days for which each snapshot of a new series must stay.
    #[arg(long, value_name = "DAYS", default_value = "365", conflicts_with = "series")]
    retention_days: u32,
}

impl Publish {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let folder = Folder::open(&self.dir)?;
        folder.check_manifest()?;
        let mut sender = options.sender().await?;
        if let Some(series) = self.series {
            return publish_once(&mut sender, series, folder.manifest()).await;
        }
        let call = calls::open_series(u64::from(self.retention_days) * DAY);
        let events::Opened { series, .. } = sender.submit(&call).await?.event()?;
        let advice = format!("series {series} is open, so try again with --series {series}");
        publish(&mut sender, series, folder.manifest())
            .await
            .map_err(|error| error.advising(advice))
    }
}

/// A root can never be taken back, so a run whose answer was lost must not publish it twice.
async fn publish_once(
    sender: &mut Sender,
    series: SeriesId,
    manifest: &Manifest,
) -> Result<Report> {
    sender.wait_for_pending().await?;
    let state = sender.chain().latest().await?;
    let is_owner = state.series(series).await?.owner == sender.account();
    let snapshots = state.snapshots(series).await?;
    let is_same =
        |old: &PublishedRoot| old.root.0 == manifest.root && heading_of(old) == manifest.heading();
    match snapshots.iter().find(|(_, old)| is_owner && is_same(old)) {
        Some((index, _)) => {
            note("note: the series has this snapshot already");
            Ok(Report::new().with("series", series).with("index", *index).root(manifest.root))
        }
        None => publish(sender, series, manifest).await,
    }
}

async fn publish(sender: &mut Sender, series: SeriesId, manifest: &Manifest) -> Result<Report> {
    let Unit { asset, decimals } = manifest.unit.clone();
    let unit = assay_sdk::Unit { asset: asset.into(), decimals };
    let call = calls::publish_root(series, manifest.root, &manifest.label, unit);
    let outcome = sender.submit(&call).await?;
    let events::Published { index, .. } = outcome.event()?;
    let report = Report::new().with("series", series).with("index", index);
    Ok(report.root(manifest.root).receipt(outcome.receipt))
}

pub fn heading_of(snapshot: &PublishedRoot) -> Heading {
    let asset = String::from_utf8_lossy(&snapshot.unit.asset).into();
    let label = String::from_utf8_lossy(&snapshot.label).into();
    Heading { label, unit: Unit { asset, decimals: snapshot.unit.decimals } }
}

pub async fn list_snapshots(options: &Options, series: SeriesId) -> Result<Report> {
    let snapshots = options.connect().await?.latest().await?.snapshots(series).await?;
    let summary = |(index, snapshot): (u32, PublishedRoot)| {
        Report::new()
            .with("index", index)
            .time("time", snapshot.time)
            .with("block", snapshot.block)
            .and(heading_report(&heading_of(&snapshot), snapshot.root.digest().sum))
            .root(snapshot.root.0)
    };
    Ok(Report::new().rows("snapshots", snapshots.into_iter().map(summary)))
}

pub async fn list(options: &Options, owner: Option<Account>) -> Result<Report> {
    let mut all = options.connect().await?.latest().await?.all_series().await?;
    all.retain(|(_, record)| owner.is_none_or(|owner| owner.id == record.owner));
    let summary = |(id, record): (SeriesId, SeriesRecord)| {
        Report::new()
            .with("id", id)
            .account("owner", record.owner)
            .amount("retention", record.retention)
            .amount("kept", record.next.saturating_sub(record.first))
    };
    Ok(Report::new().rows("series", all.into_iter().map(summary)))
}

pub async fn prune(options: &Options, series: SeriesId, index: u32) -> Result<Report> {
    let outcome = options.sender().await?.submit(&calls::prune_snapshot(series, index)).await?;
    let events::Pruned { refunded, .. } = outcome.event()?;
    Ok(Report::new().money("refunded", refunded).receipt(outcome.receipt))
}

pub async fn close(options: &Options, series: SeriesId) -> Result<Report> {
    let outcome = options.sender().await?.submit(&calls::close_series(series)).await?;
    let events::Closed { refunded, .. } = outcome.event()?;
    Ok(Report::new().money("refunded", refunded).receipt(outcome.receipt))
}
