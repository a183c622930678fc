//! The storage and the hash function that the trie's algorithms run on.

use crate::{Config, Error, Pages, TrieId};
use alloc::{borrow::Cow, vec::Vec};
use assay_sum_trie::{PageId, PageStore, Sha256};
use frame_support::pallet_prelude::*;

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
