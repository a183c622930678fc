//! Proofs against any root, for the `verify` call and for other pallets.

use crate::{Config, Error, Pallet, pages::HostSha256};
use assay_sum_trie::{Claim, CompactProof, Root};
use frame_support::pallet_prelude::*;
use sp_runtime::SaturatedConversion;

/// Trie proofs for other pallets. The check emits no event, and the caller charges its weight.
///
/// The sum in a foreign root is only its author's claim. [`Claim::AtWeight`] audits it.
pub trait VerifyTrieProof {
    /// Checks that `claim` holds in the trie of `root`.
    fn verify_claim(root: &Root, claim: &Claim, proof: CompactProof) -> DispatchResult;

    /// The most that [`Self::verify_claim`] takes.
    fn claim_weight(claim: &Claim, proof: &CompactProof) -> Weight;
}

impl<T: Config> VerifyTrieProof for Pallet<T> {
    fn verify_claim(root: &Root, claim: &Claim, proof: CompactProof) -> DispatchResult {
        ensure!(length(claim, &proof) <= T::MaxProofLength::get(), Error::<T>::ProofTooLong);
        let verdict =
            proof.expand(root.format()).and_then(|proof| proof.verify::<HostSha256>(root, claim));
        Ok(verdict.map_err(Error::<T>::from)?)
    }

    fn claim_weight(claim: &Claim, proof: &CompactProof) -> Weight {
        Self::proof_weight(proof.depth.into(), length(claim, proof))
    }
}

fn length(claim: &Claim, proof: &CompactProof) -> u32 {
    (claim, proof).encoded_size().saturated_into()
}
