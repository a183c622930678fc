//! What a batch of headers is charged.

use crate::{Config, FreeTaken, Pallet, Protocol, StoreUse, WeightInfo};
use assay_header_chain::Outcome;
use frame_support::pallet_prelude::*;

impl<T: Config<I>, I: 'static> Pallet<T, I> {
    /// The weight of a batch of so many `headers`, apart from its storage and its proofs of work.
    pub(crate) fn base_weight(headers: u32) -> Weight {
        T::WeightInfo::submit().saturating_add(T::WeightInfo::check_headers(headers))
    }

    /// The most that a batch of so many `headers` takes.
    pub(crate) fn batch_weight(headers: u32) -> Weight {
        let limits = Self::limits();
        let store_use = StoreUse {
            pages_read: limits.most_pages_read(headers),
            pages_written: limits.most_pages_written(headers),
            fork_headers: limits.fork_headers,
        };
        Self::base_weight(headers)
            .saturating_add(store_use.weight::<T::WeightInfo>())
            .saturating_add(T::Protocol::work_weight(headers))
    }

    /// Waives the fee of a batch whose `len` headers were all new and went on the tip, within the block's quota.
    pub(crate) fn take_free_quota(outcome: Outcome, len: usize) -> Pays {
        let only_extends = outcome.new as usize == len && outcome.is_best && outcome.replaced == 0;
        let now = frame_system::Pallet::<T>::block_number();
        let (block, earlier) = FreeTaken::<T, I>::get();
        let taken = if block == now { earlier.saturating_add(outcome.new) } else { outcome.new };
        if !only_extends || taken > T::FreeHeaders::get() {
            return Pays::Yes;
        }
        FreeTaken::<T, I>::put((now, taken));
        Pays::No
    }
}
