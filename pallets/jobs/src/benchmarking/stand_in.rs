//! Takes the place of the other pallets, whose work has benchmarks of its own.

use frame_support::pallet_prelude::*;
use pallet_equihash::{Network, Params, VerifyEquihash};
use pallet_randomx::{Difficulty, Hash, Key, ManageKeys, Seed, VerifyRandomX};
use pallet_sum_trie::{Digest, Format, KeepTries, Leaf, Root, TrieId};

/// Agrees to everything, and does nothing.
pub struct StandIn;

/// Defines methods that ignore their arguments, but not so that the compiler can tell.
macro_rules! answer {
    ($($method:ident($($argument:ident: $type:ty),*) -> $result:ty = $value:expr;)+) => {
        $(fn $method($($argument: $type),*) -> $result {
            $(core::hint::black_box($argument);)*
            $value
        })+
    };
}

impl<AccountId> KeepTries<AccountId> for StandIn {
    type Balance = ();

    answer! {
        create_kept(keeper: &AccountId, format: Format) -> Result<TrieId, DispatchError> = Ok(0);
        update_kept(keeper: &AccountId, id: TrieId, leaf: Leaf) -> DispatchResultWithPostInfo = Ok(().into());
        seal_kept(keeper: &AccountId, id: TrieId) -> Result<Root, DispatchError> = Ok(Root::Sum(Digest::EMPTY));
        destroy_kept(keeper: &AccountId, id: TrieId, pages: u32) -> DispatchResultWithPostInfo = Ok(().into());
        exists(id: TrieId) -> bool = false;
        current_root(id: TrieId) -> Result<Root, DispatchError> = Err(DispatchError::Unavailable);
        largest_deposit(leaves: u32) -> () = ();
        create_weight() -> Weight = Weight::zero();
        update_weight() -> Weight = Weight::zero();
        seal_weight() -> Weight = Weight::zero();
        destroy_weight(pages: u32) -> Weight = Weight::zero();
    }
}

impl ManageKeys for StandIn {
    answer! {
        activate(key: Key<'_>) -> DispatchResult = Ok(());
        deactivate(key: Key<'_>) -> DispatchResult = Ok(());
        retain(key: Key<'_>) -> DispatchResult = Ok(());
        release(key: Key<'_>) -> DispatchResult = Ok(());
        key_change_weight() -> Weight = Weight::zero();
    }
}

impl VerifyEquihash for StandIn {
    answer! {
        verify_solution(proof: &pallet_equihash::Proof<'_>) -> DispatchResult = Ok(());
        solution_weight(params: Params) -> Weight = Weight::zero();
        verify_zcash(network: Network, header: &[u8])
            -> Result<pallet_equihash::VerifiedHeader, DispatchError> = Err(DispatchError::Unavailable);
        zcash_header_weight() -> Weight = Weight::zero();
    }
}

impl VerifyRandomX for StandIn {
    answer! {
        verify_proof(proof: &pallet_randomx::Proof<'_>) -> Result<Hash, DispatchError> = Ok(Hash::default());
        proof_weight() -> Weight = Weight::zero();
        verify_monero(seed: &Seed, blob: &[u8], difficulty: Difficulty)
            -> Result<pallet_randomx::VerifiedHeader, DispatchError> = Err(DispatchError::Unavailable);
        monero_header_weight() -> Weight = Weight::zero();
    }
}
