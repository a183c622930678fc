//! Every dataset item, computed once (chapter 7).

use crate::{
    Cache, Fault, Line,
    chunks::{CHUNK_LEN, fill_in_parallel},
    item::{BASE_ITEMS, BaseItems, EXTRA_ITEMS, MAX_ITEMS_AT_ONCE},
    pages::Pages,
};
use std::array;

/// The 2,080 MiB that a cache expands to, with which a hash is several times as fast.
pub struct Dataset {
    items: Pages,
}

impl Dataset {
    /// Expands `cache` on up to `threads` threads. `None` if `is_wanted` turns false meanwhile.
    pub fn new(
        cache: &Cache,
        threads: usize,
        is_wanted: impl Fn() -> bool + Sync,
    ) -> Result<Option<Self>, Fault> {
        let mut items = Pages::new((BASE_ITEMS + EXTRA_ITEMS) as usize, cache.options.huge_pages)?;
        let chunks = items.chunks_mut(CHUNK_LEN).zip((0..).step_by(CHUNK_LEN));
        let is_complete = fill_in_parallel(chunks, threads, is_wanted, |(chunk, first)| {
            fill(cache, first, chunk)
        });
        Ok(is_complete.then_some(Self { items }))
    }

    pub(crate) fn item(&self, number: u32) -> Line {
        self.items[number as usize]
    }

    pub(crate) fn items_from(&self, first: u32) -> &BaseItems {
        self.items[first as usize..].first_chunk().expect("a program starts among the extra items")
    }
}

/// Computes the items from the number `first` on.
fn fill(cache: &Cache, first: u32, items: &mut [Line]) {
    let firsts = (first..).step_by(MAX_ITEMS_AT_ONCE);
    for (items, first) in items.chunks_mut(MAX_ITEMS_AT_ONCE).zip(firsts) {
        let numbers: [u32; MAX_ITEMS_AT_ONCE] = array::from_fn(|i| first + i as u32);
        cache.compute_items(&numbers[..items.len()], items);
    }
}
