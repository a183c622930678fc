//! `snapshot publish`. A root can never be taken back, so each run first looks at what earlier ones did.

use super::{heading_report, series::heading_of, trusted::rival_index};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::{note, progress},
    threads::start_threads,
};
use assay_sdk::{
    AccountId, PublishedRoot, Sender, SeriesId, SeriesRecord, State, calls,
    runtime::snapshots::events,
};
use assay_snapshot::{Folder, Manifest, Unit};
use std::{path::PathBuf, time::Duration};

const DAY: u64 = 24 * 60 * 60;
const DEFAULT_RETENTION_DAYS: u32 = 365;
const OTHER_RUN_PAUSE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Publish {
    /// The folder that `build` wrote.
    dir: PathBuf,
    /// The series to add it to [default: the signer's series of this asset, which is opened if there is none].
    #[arg(long, value_name = "ID")]
    series: Option<SeriesId>,
    /// Start another series, although the signer has one of this asset.
    #[arg(long, conflicts_with = "series")]
    new_series: bool,
    /// The days for which each snapshot of the series must stay [default for a new series: 365].
    #[arg(long, value_name = "DAYS", conflicts_with = "series")]
    retention_days: Option<u32>,
}

impl Publish {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let folder = Folder::open(&self.dir)?;
        let manifest = folder.manifest();
        let bar = progress(manifest.rows, "receipts");
        start_threads()?;
        folder.check_complete(|| bar.inc(1))?;
        bar.finish_and_clear();

        let mut sender = options.sender().await?;
        let mut existing = self.find_series(&sender, manifest).await?;
        if self.series.is_none() && existing.as_ref().is_some_and(Series::is_unused) {
            // Another run may have just opened it for another asset, and be about to publish.
            tokio::time::sleep(OTHER_RUN_PAUSE).await;
            existing = self.find_series(&sender, manifest).await?;
        }
        let Some(series) = existing else {
            let opened = sender.submit(&calls::open_series(self.retention())).await?;
            let events::Opened { series, .. } = opened.event()?;
            let advice = format!("series {series} is open, and the same command will use it");
            let published = publish(&mut sender, series, manifest).await;
            return published.map_err(|error| error.advising(advice));
        };

        self.check_retention(&series)?;
        if let Some(index) = series.index_of(manifest) {
            note("note: the series has this snapshot already");
            return Ok(place_report(&sender, series.id, index, manifest));
        }
        series.check_admits(manifest)?;
        publish(&mut sender, series.id, manifest).await
    }

    async fn find_series(&self, sender: &Sender, manifest: &Manifest) -> Result<Option<Series>> {
        // A run that was killed may have left its transaction in the pool.
        sender.wait_for_pending().await?;
        let state = sender.chain().latest().await?;
        match self.series {
            Some(id) => Series::named(&state, sender.account(), id).await.map(Some),
            None => self.choose(Series::all_of(&state, sender.account()).await?, manifest),
        }
    }

    /// The seconds for which a new series keeps its snapshots.
    fn retention(&self) -> u64 {
        u64::from(self.retention_days.unwrap_or(DEFAULT_RETENTION_DAYS)) * DAY
    }

    /// Which of the signer's series the snapshot belongs in, if any.
    fn choose(&self, mut owned: Vec<Series>, manifest: &Manifest) -> Result<Option<Series>> {
        let has_new_retention = |series: &Series| series.record.retention == self.retention();
        if self.new_series {
            owned.retain(has_new_retention);
        }
        if let Some(holder) = owned.iter().position(|series| series.index_of(manifest).is_some()) {
            return Ok(Some(owned.swap_remove(holder)));
        }

        let asset = &manifest.unit.asset;
        let (mut of_asset, others): (Vec<_>, Vec<_>) =
            owned.into_iter().partition(|series| !self.new_series && series.suits(&manifest.unit));
        if let [first, second, ..] = &of_asset[..] {
            let cause = format!(
                "the signer has {} series of the asset {asset:?}, such as {} and {}; name one with --series",
                of_asset.len(),
                first.id,
                second.id
            );
            return Err(Error::usage("Usage", cause));
        }
        // A run that ended between its two transactions has left a series that was never used.
        let is_left_over = |series: &Series| series.is_unused() && has_new_retention(series);
        Ok(of_asset.pop().or_else(|| others.into_iter().find(is_left_over)))
    }

    fn check_retention(&self, series: &Series) -> Result<()> {
        if self.retention_days.is_none() || series.record.retention == self.retention() {
            return Ok(());
        }
        let cause = format!(
            "series {} keeps its snapshots for {} days, which cannot change; \
             leave out --retention-days, or give --new-series",
            series.id,
            series.record.retention / DAY
        );
        Err(Error::refused("RetentionMismatch", cause))
    }
}

/// One of the signer's series, with the snapshots that it keeps.
struct Series {
    id: SeriesId,
    record: SeriesRecord,
    snapshots: Vec<(u32, PublishedRoot)>,
}

impl Series {
    async fn named(state: &State, signer: AccountId, id: SeriesId) -> Result<Self> {
        let record = state.series(id).await?;
        if record.owner != signer {
            let cause = format!("series {id} belongs to {}, and not to the signer", record.owner);
            return Err(Error::refused("NotOwner", cause));
        }
        Ok(Self { id, record, snapshots: state.snapshots(id).await? })
    }

    async fn all_of(state: &State, signer: AccountId) -> Result<Vec<Self>> {
        let mut owned = Vec::new();
        for (id, record) in state.all_series().await? {
            if record.owner == signer {
                owned.push(Self { id, record, snapshots: state.snapshots(id).await? });
            }
        }
        Ok(owned)
    }

    fn is_unused(&self) -> bool {
        self.record.next == 0
    }

    fn index_of(&self, manifest: &Manifest) -> Option<u32> {
        let is_same = |old: &PublishedRoot| {
            old.root.0 == manifest.root && heading_of(old) == manifest.heading()
        };
        self.snapshots.iter().find(|(_, old)| is_same(old)).map(|(index, _)| *index)
    }

    /// Only their decimals can tell two assets without a name apart.
    fn suits(&self, unit: &Unit) -> bool {
        if unit.asset.is_empty() {
            return self.snapshots.iter().any(|(_, old)| heading_of(old).unit == *unit);
        }
        self.has_asset(&unit.asset)
    }

    fn has_asset(&self, asset: &str) -> bool {
        self.snapshots.iter().any(|(_, old)| heading_of(old).unit.asset == asset)
    }

    /// Rejects a snapshot of another asset, and a second root for one label.
    fn check_admits(&self, manifest: &Manifest) -> Result<()> {
        let id = self.id;
        let asset = &manifest.unit.asset;
        if let Some((_, newest)) = self.snapshots.last()
            && !self.has_asset(asset)
        {
            let theirs = heading_of(newest).unit.asset;
            let cause = format!("series {id} is of the asset {theirs:?}, and not of {asset:?}");
            return Err(Error::refused("UnitMismatch", cause)
                .advising("without --series, each asset goes to a series of its own"));
        }
        if let Some(rival) = rival_index(&self.snapshots, manifest.root, &manifest.heading()) {
            let label = &manifest.label;
            let cause =
                format!("snapshot {rival} of series {id} has another root for the label {label:?}");
            return Err(Error::refused("ConflictingSnapshot", cause)
                .advising("build each snapshot with a --label of its own, such as its date"));
        }
        Ok(())
    }
}

async fn publish(sender: &mut Sender, series: SeriesId, manifest: &Manifest) -> Result<Report> {
    let Unit { asset, decimals } = manifest.unit.clone();
    let unit = assay_sdk::Unit { asset: asset.into(), decimals };
    let call = calls::publish_root(series, manifest.root, &manifest.label, unit);
    let outcome = sender.submit(&call).await?;
    let events::Published { index, .. } = outcome.event()?;
    Ok(place_report(sender, series, index, manifest).receipt(outcome.receipt))
}

/// All that a customer needs to find the root, and to check a receipt against it.
fn place_report(sender: &Sender, series: SeriesId, index: u32, manifest: &Manifest) -> Report {
    Report::new()
        .bytes("genesis", sender.chain().genesis_hash())
        .account("owner", sender.account())
        .with("series", series)
        .with("index", index)
        .and(heading_report(&manifest.heading(), manifest.root.digest().sum))
        .root(manifest.root)
}
