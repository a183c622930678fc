//! A header store in the pallet's storage.

use crate::{Config, DetailOf, Forks, Pages, WeightInfo};
use alloc::vec::Vec;
use assay_header_chain::{ForkHeader, Page, Store};
use core::marker::PhantomData;
use frame_support::{BoundedVec, weights::Weight};

/// What a call has asked of the store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StoreUse {
    pub(crate) pages_read: u32,
    pub(crate) pages_written: u32,
    /// The length of the longest list of forks that was read or written.
    pub(crate) fork_headers: u32,
}

impl StoreUse {
    pub(crate) fn weight<W: WeightInfo>(&self) -> Weight {
        W::read_pages(self.pages_read)
            .saturating_add(W::write_pages(self.pages_written))
            .saturating_add(W::fork_headers(self.fork_headers))
    }
}

/// An instance's headers. It counts its own use.
pub struct PalletStore<'a, T, I> {
    store_use: &'a mut StoreUse,
    instance: PhantomData<(T, I)>,
}

impl<'a, T, I> PalletStore<'a, T, I> {
    /// Adds each access to `store_use`.
    pub fn new(store_use: &'a mut StoreUse) -> Self {
        Self { store_use, instance: PhantomData }
    }

    fn count_forks(&mut self, len: usize) {
        self.store_use.fork_headers = self.store_use.fork_headers.max(len as u32);
    }
}

impl<T: Config<I>, I: 'static> Store for PalletStore<'_, T, I> {
    type Detail = DetailOf<T, I>;

    fn page(&mut self, place: u32) -> Option<Page<Self::Detail>> {
        self.store_use.pages_read += 1;
        Pages::<T, I>::get(place)
    }

    fn put_page(&mut self, place: u32, page: &Page<Self::Detail>) {
        self.store_use.pages_written += 1;
        Pages::<T, I>::insert(place, page);
    }

    fn forks(&mut self) -> Vec<ForkHeader<Self::Detail>> {
        let forks = Forks::<T, I>::get().into_inner();
        self.count_forks(forks.len());
        forks
    }

    fn put_forks(&mut self, forks: Vec<ForkHeader<Self::Detail>>) {
        self.count_forks(forks.len());
        Forks::<T, I>::put(BoundedVec::truncate_from(forks));
    }
}
