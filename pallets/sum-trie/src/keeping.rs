//! Tries that other pallets keep.

use crate::{BalanceOf, Config, Pallet, TrieId, Tries, WeightInfo, deposit::Payer};
use assay_sum_trie::{Footprint, Format, Leaf, Root, Trie};
use frame_support::pallet_prelude::*;

/// Tries for other pallets. They emit the same events as any other, and give proofs in the same way.
///
/// The `keeper` is their owner, and must be an account that nobody can sign for, such as a `PalletId`'s.
/// Nothing is held from it: the caller takes [`Self::largest_deposit`] from whoever should pay. The caller
/// also charges the weights. Methods with post-dispatch information tell what they used, even on failure.
pub trait KeepTries<AccountId> {
    /// What deposits are counted in.
    type Balance;

    /// Creates an empty trie.
    fn create_kept(keeper: &AccountId, format: Format) -> Result<TrieId, DispatchError>;

    /// Inserts or replaces a leaf.
    fn update_kept(keeper: &AccountId, id: TrieId, leaf: Leaf) -> DispatchResultWithPostInfo;

    /// Ends all changes, and returns the last root.
    fn seal_kept(keeper: &AccountId, id: TrieId) -> Result<Root, DispatchError>;

    /// Deletes up to `max_pages` pages, and with the last of them the trie.
    fn destroy_kept(keeper: &AccountId, id: TrieId, max_pages: u32) -> DispatchResultWithPostInfo;

    /// Whether any of the trie is left. After a change to it, this reads nothing new.
    fn exists(id: TrieId) -> bool;

    /// The root of a trie that is not being destroyed.
    fn current_root(id: TrieId) -> Result<Root, DispatchError>;

    /// The deposit that covers any trie of up to `leaves` leaves.
    fn largest_deposit(leaves: u32) -> Self::Balance;

    /// The most that [`Self::create_kept`] takes.
    fn create_weight() -> Weight;

    /// The most that [`Self::update_kept`] takes.
    fn update_weight() -> Weight;

    /// The most that [`Self::seal_kept`] or [`Self::current_root`] takes.
    fn seal_weight() -> Weight;

    /// The most that [`Self::destroy_kept`] takes.
    fn destroy_weight(max_pages: u32) -> Weight;
}

impl<T: Config> KeepTries<T::AccountId> for Pallet<T> {
    type Balance = BalanceOf<T>;

    fn create_kept(keeper: &T::AccountId, format: Format) -> Result<TrieId, DispatchError> {
        Self::do_create(keeper.clone(), Trie::new(format), Payer::Keeper)
    }

    fn update_kept(keeper: &T::AccountId, id: TrieId, leaf: Leaf) -> DispatchResultWithPostInfo {
        Self::do_update(keeper, id, leaf, Payer::Keeper)
    }

    fn seal_kept(keeper: &T::AccountId, id: TrieId) -> Result<Root, DispatchError> {
        Self::do_seal(keeper, id, None)
    }

    fn destroy_kept(
        keeper: &T::AccountId,
        id: TrieId,
        max_pages: u32,
    ) -> DispatchResultWithPostInfo {
        Self::do_destroy(keeper, id, max_pages)
    }

    fn exists(id: TrieId) -> bool {
        Tries::<T>::contains_key(id)
    }

    fn current_root(id: TrieId) -> Result<Root, DispatchError> {
        Self::root(id)
    }

    fn largest_deposit(leaves: u32) -> BalanceOf<T> {
        Self::deposit_for(Footprint::largest(leaves))
    }

    fn create_weight() -> Weight {
        T::WeightInfo::create()
    }

    fn update_weight() -> Weight {
        Self::most_for_update()
    }

    fn seal_weight() -> Weight {
        T::WeightInfo::seal()
    }

    fn destroy_weight(max_pages: u32) -> Weight {
        Self::most_for_destroy(max_pages)
    }
}
