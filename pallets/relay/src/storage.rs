//! A header store in a pallet's storage.

use alloc::vec::Vec;
use assay_header_chain::{ForkHeader, Page, Store};
use codec::FullCodec;
use core::marker::PhantomData;
use frame_support::{
    BoundedVec,
    storage::{StorageMap, StorageValue},
    traits::Get,
};

/// The headers off a best chain, as they are stored.
pub type ForkList<Detail, Max> = BoundedVec<ForkHeader<Detail>, Max>;

/// The storage items that hold a relay's headers.
pub trait RelayStorage {
    /// What a header holds for its own chain's rules.
    type Detail: FullCodec + Copy + Default;
    /// The most headers off the best chain.
    type MaxForkHeaders: Get<u32>;
    /// The best chain's pages, by their place in the ring.
    type Pages: StorageMap<u32, Page<Self::Detail>, Query = Option<Page<Self::Detail>>>;
    /// The other headers.
    type Forks: StorageValue<
            ForkList<Self::Detail, Self::MaxForkHeaders>,
            Query = ForkList<Self::Detail, Self::MaxForkHeaders>,
        >;
}

/// What has been asked of a store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The pages that were read.
    pub pages_read: u32,
    /// The pages that were written.
    pub pages_written: u32,
    /// The longest list of forks that was read or written.
    pub fork_headers: u32,
}

/// The store in `S`, which counts its own use.
pub struct Metered<'a, S> {
    tally: &'a mut Tally,
    storage: PhantomData<S>,
}

impl<'a, S> Metered<'a, S> {
    /// Adds to `tally`.
    pub fn new(tally: &'a mut Tally) -> Self {
        Self { tally, storage: PhantomData }
    }

    fn count_forks(&mut self, len: usize) {
        self.tally.fork_headers = self.tally.fork_headers.max(len as u32);
    }
}

impl<S: RelayStorage> Store for Metered<'_, S> {
    type Detail = S::Detail;

    fn page(&mut self, place: u32) -> Option<Page<S::Detail>> {
        self.tally.pages_read += 1;
        S::Pages::get(place)
    }

    fn put_page(&mut self, place: u32, page: &Page<S::Detail>) {
        self.tally.pages_written += 1;
        S::Pages::insert(place, page);
    }

    fn forks(&mut self) -> Vec<ForkHeader<S::Detail>> {
        let forks = S::Forks::get().into_inner();
        self.count_forks(forks.len());
        forks
    }

    fn put_forks(&mut self, forks: Vec<ForkHeader<S::Detail>>) {
        self.count_forks(forks.len());
        S::Forks::put(ForkList::<_, S::MaxForkHeaders>::truncate_from(forks));
    }
}
