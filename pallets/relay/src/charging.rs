//! What a batch of headers is charged.

use crate::{Tally, WeightInfo};
use assay_header_chain::{Limits, Outcome};
use frame_support::{
    dispatch::{DispatchResultWithPostInfo, Pays, PostDispatchInfo, WithPostDispatchInfo},
    pallet_prelude::{DispatchError, Weight},
    storage::StorageValue,
};
use frame_system::pallet_prelude::BlockNumberFor;

/// What a batch has used so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Usage {
    /// Its headers, known or new.
    pub headers: u32,
    /// Its use of the store.
    pub tally: Tally,
    /// The weight of the proofs of work that were checked.
    pub proofs: Weight,
}

impl Usage {
    /// Nothing yet, of a batch of `len` headers.
    pub fn new(len: usize) -> Self {
        Self { headers: len as u32, ..Self::default() }
    }

    /// The most that a batch of `len` headers can use, if all their work takes `proofs` to check.
    pub fn most(len: usize, limits: Limits, proofs: Weight) -> Self {
        let headers = len as u32;
        let tally = Tally {
            pages_read: limits.most_pages_read(headers),
            pages_written: limits.most_pages_written(headers),
            fork_headers: limits.fork_headers,
        };
        Self { headers, tally, proofs }
    }

    /// Its weight.
    pub fn weight<W: WeightInfo>(&self) -> Weight {
        W::submit()
            .saturating_add(W::check_headers(self.headers))
            .saturating_add(W::read_pages(self.tally.pages_read))
            .saturating_add(W::write_pages(self.tally.pages_written))
            .saturating_add(W::fork_headers(self.tally.fork_headers))
            .saturating_add(self.proofs)
    }

    /// The result of a call that has used this much, whether or not it succeeded.
    pub fn charge<W: WeightInfo>(
        &self,
        result: Result<Pays, DispatchError>,
    ) -> DispatchResultWithPostInfo {
        let used = self.weight::<W>();
        let pays_fee = result.map_err(|error| error.with_weight(used))?;
        Ok(PostDispatchInfo { actual_weight: Some(used), pays_fee })
    }
}

/// Waives the fee of a batch of `len` headers that were all new and went on the tip, up to `quota` headers a block.
///
/// `Taken` holds the last block that had free headers, and how many.
pub fn take_free_quota<T, Taken>(outcome: Outcome, len: usize, quota: u32) -> Pays
where
    T: frame_system::Config,
    Taken: StorageValue<(BlockNumberFor<T>, u32), Query = (BlockNumberFor<T>, u32)>,
{
    let only_extends = outcome.new as usize == len && outcome.is_best && outcome.replaced == 0;
    let now = frame_system::Pallet::<T>::block_number();
    let (block, earlier) = Taken::get();
    let taken = if block == now { earlier.saturating_add(outcome.new) } else { outcome.new };
    if !only_extends || taken > quota {
        return Pays::Yes;
    }
    Taken::put((now, taken));
    Pays::No
}
