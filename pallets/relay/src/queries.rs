//! What clients and other pallets can ask.

use crate::{
    Config, Confirmed, Hash, Height, Known, Pallet, ProofOf, Protocol, Status, StoreUse,
    TransactionOf, WeightInfo,
};
use frame_support::pallet_prelude::{DispatchError, Get, Weight};

/// Another chain, for other pallets. This emits no event, and the caller charges its weight.
///
/// Anyone can copy a proof, and one transaction can have proofs in several blocks in turn. Credit what a transaction
/// says, never the sender, and record its id.
pub trait Relay {
    /// Shows that a block holds a transaction.
    type Proof;
    /// What a proof shows of its transaction.
    type Transaction;

    /// Checks that the best chain holds the transaction, and tells how deep.
    fn confirm_transaction(
        proof: &Self::Proof,
    ) -> Result<Confirmed<Self::Transaction>, DispatchError>;

    /// The most that [`Self::confirm_transaction`] takes.
    fn confirm_weight(proof: &Self::Proof) -> Weight;
}

impl<T: Config<I>, I: 'static> Relay for Pallet<T, I> {
    type Proof = ProofOf<T, I>;
    type Transaction = TransactionOf<T, I>;

    fn confirm_transaction(
        proof: &Self::Proof,
    ) -> Result<Confirmed<Self::Transaction>, DispatchError> {
        let mut store_use = StoreUse::default();
        let mut chain = Self::open(&Self::record()?, &mut store_use);
        T::Protocol::confirm(proof, &mut chain).map_err(Self::dispatch_error)
    }

    fn confirm_weight(proof: &Self::Proof) -> Weight {
        T::WeightInfo::confirm(T::Protocol::proof_len(proof))
    }
}

/// The answers of the runtime API. They are not metered.
impl<T: Config<I>, I: 'static> Pallet<T, I> {
    /// Where the relay stands, once it has a checkpoint.
    pub fn status() -> Option<Status> {
        let record = Self::record().ok()?;
        let name = T::Protocol::name(&record.network);
        Some(Self::open(&record, &mut StoreUse::default()).status(name))
    }

    /// The last of `ids`, each the parent of the next, that the relay has. It searches down to `lowest`.
    pub fn last_known(ids: &[Hash], lowest: Height) -> Option<Known> {
        let record = Self::record().ok()?;
        Self::open(&record, &mut StoreUse::default()).last_known(ids, lowest)
    }

    /// The most headers in a batch whose first new one is at `height`.
    pub fn batch_limit(height: Height) -> u32 {
        let most = T::MaxBatchHeaders::get();
        let Ok(record) = Self::record() else { return most };
        most.min(T::Protocol::batch_limit(&record.network, height))
    }
}
