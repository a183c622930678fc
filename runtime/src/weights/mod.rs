//! Weights. `scripts/weights.sh` writes every other file in this folder.

pub mod frame_system;
pub mod frame_system_extensions;
pub mod overhead;
pub mod pallet_balances;
pub mod pallet_call_limits;
pub mod pallet_equihash;
pub mod pallet_grandpa;
pub mod pallet_hash_chain;
pub mod pallet_jobs;
pub mod pallet_monero_relay;
pub mod pallet_randomx;
pub mod pallet_snapshots;
pub mod pallet_sudo;
pub mod pallet_sum_trie;
pub mod pallet_timestamp;
pub mod pallet_transaction_payment;
pub mod pallet_utility;
pub mod pallet_validator_set;
pub mod pallet_zcash_relay;
pub mod storage;

use core::marker::PhantomData;
use frame_support::weights::Weight;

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
