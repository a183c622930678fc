//! A trie as storage holds it.

use crate::{BalanceOf, Config, Error, Pages, TrieId, Tries};
use alloc::{borrow::Cow, vec::Vec};
use assay_sum_trie::{PageId, PageStore, Root, Sha256, Trie};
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

/// SHA-256 through the host function that every chain has.
pub(crate) struct HostSha256;

impl Sha256 for HostSha256 {
    fn hash(message: &[u8]) -> [u8; 32] {
        sp_io::hashing::sha2_256(message)
    }
}

/// The stored pages of one trie.
pub(crate) struct StoredPages<T>(TrieId, PhantomData<T>);

impl<T: Config> StoredPages<T> {
    pub fn of(id: TrieId) -> Self {
        Self(id, PhantomData)
    }

    pub fn write(&self, pages: Vec<(PageId, Option<Vec<u8>>)>) -> Result<(), Error<T>> {
        for (id, page) in pages {
            let page =
                page.map(BoundedVec::try_from).transpose().map_err(|_| Error::DamagedPage)?;
            Pages::<T>::set(self.0, id, page);
        }
        Ok(())
    }
}

impl<T: Config> PageStore for StoredPages<T> {
    fn page(&self, id: &PageId) -> Option<Cow<'_, [u8]>> {
        Pages::<T>::get(self.0, id).map(|page| page.into_inner().into())
    }
}
