//! Where a chain keeps its headers.

use crate::{ForkHeader, Header};
use alloc::{collections::BTreeMap, vec::Vec};

/// The headers on a page.
pub const PAGE_LEN: u32 = 32;

/// Consecutive headers of the best chain. Those outside the chain's range are stale, and are never read.
pub type Page<Detail> = [Header<Detail>; PAGE_LEN as usize];

/// Storage for one chain.
pub trait Store {
    /// What a header holds for its own chain's rules.
    type Detail: Copy + Default;

    /// The page at a slot in the ring, unless that has never been written.
    fn page(&mut self, place: u32) -> Option<Page<Self::Detail>>;

    /// Replaces a page.
    fn put_page(&mut self, place: u32, page: &Page<Self::Detail>);

    /// The headers off the best chain.
    fn forks(&mut self) -> Vec<ForkHeader<Self::Detail>>;

    /// Replaces those.
    fn put_forks(&mut self, forks: Vec<ForkHeader<Self::Detail>>);
}

/// A store in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore<Detail> {
    pages: BTreeMap<u32, Page<Detail>>,
    forks: Vec<ForkHeader<Detail>>,
}

impl<Detail: Copy + Default> Store for MemoryStore<Detail> {
    type Detail = Detail;

    fn page(&mut self, place: u32) -> Option<Page<Detail>> {
        self.pages.get(&place).copied()
    }

    fn put_page(&mut self, place: u32, page: &Page<Detail>) {
        self.pages.insert(place, *page);
    }

    fn forks(&mut self) -> Vec<ForkHeader<Detail>> {
        self.forks.clone()
    }

    fn put_forks(&mut self, forks: Vec<ForkHeader<Detail>>) {
        self.forks = forks;
    }
}

impl<S: Store> Store for &mut S {
    type Detail = S::Detail;

    fn page(&mut self, place: u32) -> Option<Page<S::Detail>> {
        S::page(self, place)
    }

    fn put_page(&mut self, place: u32, page: &Page<S::Detail>) {
        S::put_page(self, place, page);
    }

    fn forks(&mut self) -> Vec<ForkHeader<S::Detail>> {
        S::forks(self)
    }

    fn put_forks(&mut self, forks: Vec<ForkHeader<S::Detail>>) {
        S::put_forks(self, forks);
    }
}
