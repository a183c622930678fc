//! The best chain's headers by height, in a ring of pages.

use crate::{Header, Height, PAGE_LEN, Page, Store};
use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::ops::RangeInclusive;

/// Reads each page from the store at most once.
pub struct Ring<S: Store> {
    pub store: S,
    pages: u32,
    loaded: BTreeMap<u32, Box<Page<S::Detail>>>,
}

impl<S: Store> Ring<S> {
    pub fn new(store: S, pages: u32) -> Self {
        Self { store, pages: pages.max(1), loaded: BTreeMap::new() }
    }

    /// How many headers it holds.
    pub fn capacity(&self) -> u32 {
        self.pages.saturating_mul(PAGE_LEN)
    }

    /// The header that was last written for `height`, or for a height that shares its slot.
    pub fn get(&mut self, height: Height) -> Header<S::Detail> {
        *self.entry(height)
    }

    pub fn range(&mut self, heights: RangeInclusive<Height>) -> Vec<Header<S::Detail>> {
        heights.map(|height| self.get(height)).collect()
    }

    /// Writes `headers` at consecutive heights.
    pub fn write(&mut self, first: Height, headers: &[Header<S::Detail>]) {
        let mut changed = BTreeSet::new();
        for (height, header) in (first..=Height::MAX).zip(headers) {
            *self.entry(height) = *header;
            changed.insert(self.place_of(height));
        }
        for place in changed {
            self.store.put_page(place, &self.loaded[&place]);
        }
    }

    fn place_of(&self, height: Height) -> u32 {
        height / PAGE_LEN % self.pages
    }

    fn entry(&mut self, height: Height) -> &mut Header<S::Detail> {
        let place = self.place_of(height);
        let load = || Box::new(self.store.page(place).unwrap_or_default());
        let page = self.loaded.entry(place).or_insert_with(load);
        &mut page[(height % PAGE_LEN) as usize]
    }
}
