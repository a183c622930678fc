//! A trie as storage holds it.

use crate::{BalanceOf, Config, Error, TrieId, Tries, pages::HostSha256};
use assay_sum_trie::{Root, Trie};
use frame_support::pallet_prelude::*;

/// What may still be done with a trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub enum Status {
    /// It takes changes and gives proofs.
    #[codec(index = 0)]
    Open,
    /// It only gives proofs.
    #[codec(index = 1)]
    Sealed,
    /// It does neither.
    #[codec(index = 2)]
    BeingDestroyed,
}

/// All of a trie but its pages.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct TrieRecord<AccountId, Balance> {
    /// The account that may change it.
    pub owner: AccountId,
    /// What is held from the owner for it.
    pub deposit: Balance,
    /// What may still be done with it.
    pub status: Status,
    /// Its format, top node and footprint.
    pub trie: Trie,
}

pub(crate) type RecordOf<T> = TrieRecord<<T as frame_system::Config>::AccountId, BalanceOf<T>>;

impl<AccountId, Balance> TrieRecord<AccountId, Balance> {
    pub(crate) fn root(&self) -> Root {
        self.trie.root::<HostSha256>()
    }
}

/// The record of a trie that `who` owns.
pub(crate) fn owned<T: Config>(who: &T::AccountId, id: TrieId) -> Result<RecordOf<T>, Error<T>> {
    let record = Tries::<T>::get(id).ok_or(Error::UnknownTrie)?;
    ensure!(record.owner == *who, Error::NotOwner);
    Ok(record)
}

/// The record of a trie that `who` may change.
pub(crate) fn open<T: Config>(who: &T::AccountId, id: TrieId) -> Result<RecordOf<T>, Error<T>> {
    let record = owned(who, id)?;
    match record.status {
        Status::Open => Ok(record),
        Status::Sealed => Err(Error::Sealed),
        Status::BeingDestroyed => Err(Error::BeingDestroyed),
    }
}

/// The record of a trie that has all of its pages.
pub(crate) fn whole<T: Config>(id: TrieId) -> Result<RecordOf<T>, Error<T>> {
    let record = Tries::<T>::get(id).ok_or(Error::UnknownTrie)?;
    ensure!(record.status != Status::BeingDestroyed, Error::BeingDestroyed);
    Ok(record)
}
