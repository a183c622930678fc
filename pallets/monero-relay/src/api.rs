//! What clients and other pallets can ask.

use crate::{Config, Confirmed, Hash, Height, Known, Pallet, Proof, Relay, Status, WeightInfo};
use alloc::vec::Vec;
use assay_pallet_relay::Tally;
use frame_support::{traits::Get, weights::Weight};
use sp_runtime::DispatchError;

sp_api::decl_runtime_apis! {
    /// What a relayer needs, and the check of a proof.
    pub trait MoneroRelayApi {
        /// Where the relay stands, once it has a checkpoint.
        fn status() -> Option<Status>;

        /// The last of `ids`, each the parent of the next, that the relay has. It searches down to `lowest`.
        fn last_known(ids: Vec<Hash>, lowest: Height) -> Option<Known>;

        /// The most headers in a batch whose first new one is at `height`.
        fn batch_limit(height: Height) -> u32;

        /// Checks that the best chain holds a transaction, and tells how deep.
        fn confirm(proof: Proof) -> Result<Confirmed<Hash>, DispatchError>;
    }
}

impl<T: Config> Pallet<T> {
    /// The answer to [`MoneroRelayApi::status`].
    pub fn status() -> Option<Status> {
        let record = Self::record().ok()?;
        Some(Self::open(&record, &mut Tally::default()).status(record.network.name.clone()))
    }

    /// The answer to [`MoneroRelayApi::last_known`]. This is not metered.
    pub fn last_known(ids: &[Hash], lowest: Height) -> Option<Known> {
        let record = Self::record().ok()?;
        Self::open(&record, &mut Tally::default()).last_known(ids, lowest)
    }

    /// The answer to [`MoneroRelayApi::batch_limit`].
    pub fn batch_limit(height: Height) -> u32 {
        // The next seed becomes final with the last header before it, and usable a block later.
        let under_seed = Self::record().map_or(0, |it| it.network.headers_under_seed(height));
        under_seed.min(T::MaxBatchHeaders::get())
    }
}

impl<T: Config> Relay for Pallet<T> {
    type Proof = Proof;
    type Transaction = Hash;

    fn confirm_transaction(proof: &Proof) -> Result<Confirmed<Hash>, DispatchError> {
        let record = Self::record()?;
        proof.confirm(&mut Self::open(&record, &mut Tally::default())).map_err(Self::chain_refusal)
    }

    fn confirm_weight(proof: &Proof) -> Weight {
        T::WeightInfo::confirm(proof.siblings.as_flattened().len() as u32)
    }
}
