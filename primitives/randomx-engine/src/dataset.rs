//! Every dataset item, computed once (chapter 7).

use crate::{
    Cache, Fault, Line,
    item::{BASE_ITEMS, BaseItems, EXTRA_ITEMS, MAX_ITEMS_AT_ONCE},
    pages::Pages,
};
use std::{array, sync::Mutex, thread};

/// The items that a thread takes at a time.
const SHARE: usize = 1 << 16;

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
        let shares = Mutex::new(items.chunks_mut(SHARE).zip((0..).step_by(SHARE)));
        let next_share = || shares.lock().expect("taking a share does not panic").next();
        let work = || {
            while is_wanted()
                && let Some((share, first)) = next_share()
            {
                fill(cache, first, share);
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // If the system has no thread to give, the others take its shares.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        let is_complete = next_share().is_none();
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
