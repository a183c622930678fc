//! What clients can ask at any block that the node keeps.

use crate::{
    Config, Error, Pallet, TrieId,
    pages::{HostSha256, StoredPages},
    record,
};
use assay_sum_trie::{CompactProof, Footprint, ProvenClaim, Query, Root, Tally};
use frame_support::{ensure, weights::Weight};
use sp_runtime::DispatchError;

sp_api::decl_runtime_apis! {
    /// Roots and proofs, and the prices of changes.
    pub trait SumTrieApi<Balance> where Balance: codec::Codec {
        /// The root of a trie.
        fn root(id: TrieId) -> Result<Root, DispatchError>;

        /// Answers `query`, in the form that the `verify` call takes.
        fn prove(id: TrieId, query: Query) -> Result<ProvenClaim<CompactProof>, DispatchError>;

        /// The `max_weight` of a batch of `changes` that takes `steps`.
        fn batch_weight(changes: u32, steps: Tally) -> Weight;

        /// The deposit for a trie of `footprint`.
        fn deposit_for(footprint: Footprint) -> Balance;
    }
}

impl<T: Config> Pallet<T> {
    /// The root of a trie that is not being destroyed.
    pub fn root(id: TrieId) -> Result<Root, DispatchError> {
        Ok(record::whole::<T>(id)?.root())
    }

    /// Answers `query` about a paged trie that is not being destroyed. This is not metered.
    pub fn prove(id: TrieId, query: Query) -> Result<ProvenClaim<CompactProof>, DispatchError> {
        let trie = record::whole::<T>(id)?.trie;
        ensure!(!trie.is_witnessed(), Error::<T>::Witnessed);
        let ProvenClaim { root, claim, proof } =
            trie.prove::<HostSha256>(&StoredPages::<T>::of(id), query).map_err(Error::<T>::from)?;
        Ok(ProvenClaim { root, claim, proof: proof.compact(root.format()) })
    }
}
