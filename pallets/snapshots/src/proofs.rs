//! Proofs against a published root, for the `verify` call and for other pallets.

use crate::{Config, Error, Pallet, SeriesId, Snapshots, Unit, WeightInfo};
use frame_support::pallet_prelude::*;
use pallet_sum_trie::{Claim, CompactProof, VerifyTrieProof};

/// Proofs against published roots for other pallets. The check emits no event, and the caller charges its weight.
///
/// Anyone can open a series. Its owner never changes and its id is never reused, so trust a series by its id.
pub trait VerifyPublishedProof {
    /// Checks that `claim` holds under the root at `index` of `series`, and returns the unit of its weights.
    fn verify_published(
        series: SeriesId,
        index: u32,
        claim: &Claim,
        proof: CompactProof,
    ) -> Result<Unit, DispatchError>;

    /// The most that [`Self::verify_published`] takes.
    fn published_weight(claim: &Claim, proof: &CompactProof) -> Weight;
}

impl<T: Config> VerifyPublishedProof for Pallet<T> {
    fn verify_published(
        series: SeriesId,
        index: u32,
        claim: &Claim,
        proof: CompactProof,
    ) -> Result<Unit, DispatchError> {
        let snapshot = Snapshots::<T>::get(series, index).ok_or(Error::<T>::UnknownSnapshot)?;
        T::Proofs::verify_claim(&snapshot.root, claim, proof)?;
        Ok(snapshot.unit)
    }

    fn published_weight(claim: &Claim, proof: &CompactProof) -> Weight {
        T::WeightInfo::verify_published().saturating_add(T::Proofs::claim_weight(claim, proof))
    }
}
