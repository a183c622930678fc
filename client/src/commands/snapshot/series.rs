//! The commands that list, prune and close series on chain.

use super::heading_report;
use crate::{commands::account_argument::Account, error::Result, options::Options, report::Report};
use assay_sdk::{PublishedRoot, SeriesId, SeriesRecord, calls, runtime::snapshots::events};
use assay_snapshot::{Heading, Unit};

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
