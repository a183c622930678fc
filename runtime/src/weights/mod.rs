//! The weights of the SDK's pallets, the overheads and storage. Assay's own pallets ship theirs.
//!
//! `scripts/weights.sh` writes every other file in this folder.

pub mod frame_system;
pub mod overhead;
pub mod pallet_balances;
pub mod pallet_grandpa;
pub mod pallet_sudo;
pub mod pallet_timestamp;
pub mod pallet_utility;
pub mod storage;

use core::marker::PhantomData;
use frame_support::{traits::Get, weights::Weight};

/// GRANDPA's weights, whose benchmarks are not named after its calls.
pub struct Grandpa<T>(PhantomData<T>);

impl<T: ::frame_system::Config> ::pallet_grandpa::WeightInfo for Grandpa<T> {
    // No report can be decoded on this chain, since it has no proofs of key ownership.
    fn report_equivocation(_validators: u32, _nominators: u32) -> Weight {
        pallet_grandpa::WeightInfo::<T>::check_equivocation_proof(1)
    }

    fn note_stalled() -> Weight {
        pallet_grandpa::WeightInfo::<T>::note_stalled()
    }
}

/// The weights of the SDK's transaction extensions.
///
/// [`overhead::EXTRINSIC`] is measured with all of them, so their time is paid already. What is left is the
/// signer's account, which the nonce and the fee both change, and which a block reads and writes once.
pub struct Extensions<T>(PhantomData<T>);

impl<T: ::frame_system::Config> ::frame_system::ExtensionsWeightInfo for Extensions<T> {
    fn check_nonce() -> Weight {
        T::DbWeight::get().reads_writes(1, 1)
    }

    fn check_genesis() -> Weight {
        Weight::zero()
    }

    fn check_mortality_mortal_transaction() -> Weight {
        Weight::zero()
    }

    fn check_mortality_immortal_transaction() -> Weight {
        Weight::zero()
    }

    fn check_non_zero_sender() -> Weight {
        Weight::zero()
    }

    fn check_spec_version() -> Weight {
        Weight::zero()
    }

    fn check_tx_version() -> Weight {
        Weight::zero()
    }

    fn check_weight() -> Weight {
        Weight::zero()
    }

    fn weight_reclaim() -> Weight {
        Weight::zero()
    }
}

impl<T> pallet_transaction_payment::WeightInfo for Extensions<T> {
    fn charge_transaction_payment() -> Weight {
        Weight::zero()
    }
}
