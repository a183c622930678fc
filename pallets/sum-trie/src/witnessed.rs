//! Tries of which the chain keeps only the root.

use crate::{
    Config, Error, Event, Pallet, TrieId, Tries, WeightInfo, metering::PricedSteps,
    pages::HostSha256, record,
};
use alloc::vec::Vec;
use assay_pallet_support::metered;
use assay_sum_trie::{Batch, Change, Multiproof, Trie};
use frame_support::pallet_prelude::*;
use sp_runtime::SaturatedConversion;

/// The most bytes in a witness.
pub const MAX_WITNESS_LEN: u32 = 2 << 20;
/// The most steps that verifying and applying a witness may take. A step has at most one hash.
pub const MAX_WITNESS_STEPS: u32 = 150_000;

impl<T: Config> Pallet<T> {
    /// The weight of so many `changes` with a witness of `len` bytes, which take `steps`.
    pub(crate) fn witnessed_weight(changes: usize, len: usize, steps: u32) -> Weight {
        let for_steps = T::WeightInfo::witness_steps(steps.min(MAX_WITNESS_STEPS))
            .saturating_sub(T::WeightInfo::witness_steps(0));
        T::WeightInfo::batch_witnessed()
            .saturating_add(T::WeightInfo::sort_changes(changes.saturated_into()))
            .saturating_add(T::WeightInfo::witness_bytes(len.saturated_into()))
            .saturating_add(for_steps)
    }

    pub(crate) fn do_batch_witnessed(
        who: &T::AccountId,
        id: TrieId,
        changes: Vec<Change>,
        multiproof: &Multiproof,
        max_steps: u32,
    ) -> DispatchResultWithPostInfo {
        let weight = |steps| Self::witnessed_weight(changes.len(), multiproof.nodes.len(), steps);
        let (base, limit) = (weight(0), weight(max_steps));
        metered(base, |used| {
            let steps = &mut PricedSteps::in_witness::<T>(used, limit);
            Self::change_witnessed(who, id, changes, multiproof, steps)
        })
    }

    fn change_witnessed(
        who: &T::AccountId,
        id: TrieId,
        changes: Vec<Change>,
        multiproof: &Multiproof,
        steps: &mut PricedSteps<'_>,
    ) -> DispatchResult {
        let mut record = record::open::<T>(who, id)?;
        ensure!(record.trie.is_witnessed(), Error::<T>::NotWitnessed);
        let batch = Batch::new(changes).map_err(Error::<T>::from)?;
        let verified = multiproof.verify::<HostSha256>(&record.root(), &batch, steps);
        let applied = verified.and_then(|verified| verified.apply::<HostSha256>(steps));
        let root = applied.map_err(Error::<T>::from)?;

        record.trie = Trie::witnessed(root);
        Tries::<T>::insert(id, record);
        Self::deposit_event(Event::Changed { id, root });
        Ok(())
    }
}
