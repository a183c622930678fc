//! Series of published roots.

use crate::{
    calls::SeriesId,
    error::{Refusal, Result},
    generated::{
        AccountId, Balance,
        runtime::{self, runtime_types::pallet_snapshots::records, snapshots::Error},
    },
    state::State,
};

/// All of a series but its snapshots.
pub type SeriesRecord = records::SeriesRecord<AccountId, Balance>;

/// A snapshot as the chain keeps it.
pub type PublishedRoot = records::Snapshot<u32, Balance>;

pub use records::Unit;

impl State {
    /// The record of a series.
    pub async fn series(&self, id: SeriesId) -> Result<SeriesRecord> {
        let record = self.storage(runtime::storage().snapshots().series(), (id,)).await?;
        let unknown =
            || Refusal::by_snapshots(Error::UnknownSeries, format!("there is no series {id}"));
        Ok(record.ok_or_else(unknown)?)
    }

    /// Every series, oldest first.
    pub async fn all_series(&self) -> Result<Vec<(SeriesId, SeriesRecord)>> {
        self.entries(runtime::storage().snapshots().series()).await
    }

    /// The snapshots of a series with their indices, oldest first.
    pub async fn snapshots(&self, id: SeriesId) -> Result<Vec<(u32, PublishedRoot)>> {
        self.series(id).await?;
        let entries = self.entries_under(runtime::storage().snapshots().snapshots(), (id,)).await?;
        Ok(entries.into_iter().map(|((_, index), snapshot)| (index, snapshot)).collect())
    }
}
