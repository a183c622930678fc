//! What clients and other pallets can ask.

use crate::{
    Config, Confirmed, DetailOf, Error, Hash, Height, Known, Pallet, ProofOf, Protocol, Required,
    Status, StoreUse, TransactionOf,
};
use assay_header_chain::Unmet;
use frame_support::{
    pallet_prelude::{DispatchError, Get, Weight},
    traits::Time,
};

/// Another chain, for other pallets. This emits no event, and the caller charges its weight.
///
/// Anyone can copy a proof, and one transaction can have proofs in several blocks in turn. Credit what a transaction
/// says, never the sender, and record each output that has been credited.
pub trait Relay {
    /// Shows that a block holds a transaction.
    type Proof;
    /// What a proof shows of its transaction.
    type Transaction;

    /// Checks that the best chain holds the transaction, on the network, at the depth and under a tip that are `required`.
    fn confirm_transaction(
        proof: &Self::Proof,
        required: Required<'_>,
    ) -> Result<Confirmed<Self::Transaction>, DispatchError>;

    /// The most that [`Self::confirm_transaction`] takes.
    fn confirm_weight(proof: &Self::Proof) -> Weight;
}

impl<T: Config<I>, I: 'static> Relay for Pallet<T, I> {
    type Proof = ProofOf<T, I>;
    type Transaction = TransactionOf<T, I>;

    fn confirm_transaction(
        proof: &Self::Proof,
        required: Required<'_>,
    ) -> Result<Confirmed<Self::Transaction>, DispatchError> {
        let now = T::Clock::now() / 1_000;
        Self::confirm_if(proof, |block| required.check(block, now))
    }

    fn confirm_weight(proof: &Self::Proof) -> Weight {
        T::Protocol::confirm_weight::<T::WeightInfo>(proof)
    }
}

impl<T: Config<I>, I: 'static> Pallet<T, I> {
    /// Has `check_block` judge the proof's block before the proof itself is checked, which takes longer.
    pub(crate) fn confirm_if(
        proof: &ProofOf<T, I>,
        check_block: impl FnOnce(&Confirmed<DetailOf<T, I>>) -> Result<(), Unmet>,
    ) -> Result<Confirmed<TransactionOf<T, I>>, DispatchError> {
        let record = Self::record()?;
        let network = T::Protocol::name(&record.network);
        let (height, id) = T::Protocol::block_of(proof);
        let block = Self::open(&record, &mut StoreUse::default()).confirm(network, height, &id);
        let block = block.map_err(Error::<T, I>::from)?;
        check_block(&block).map_err(Error::<T, I>::from)?;
        let transaction = T::Protocol::verify(proof, &block.what).map_err(Self::dispatch_error)?;
        Ok(block.of(transaction))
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

    /// Checks that the best chain holds a transaction. Its network, its depth and the tip's age are for the client to judge.
    pub fn confirmation_of(
        proof: &ProofOf<T, I>,
    ) -> Result<Confirmed<TransactionOf<T, I>>, DispatchError> {
        Self::confirm_if(proof, |_| Ok(()))
    }

    /// The most headers in a batch whose first new one is at `height`.
    pub fn batch_limit(height: Height) -> u32 {
        let most = T::MaxBatchHeaders::get();
        let Ok(record) = Self::record() else { return most };
        most.min(T::Protocol::batch_limit(&record.network, height))
    }
}
