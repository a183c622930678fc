//! Checks stored pages against their own leaves.

use crate::{Batch, Change, Error, PageId, Sha256, Trie, Unmetered, page::Page};
use alloc::{collections::BTreeMap, vec::Vec};

impl Trie {
    /// Checks that this head and `pages` are exactly what building their leaves afresh gives.
    ///
    /// The check covers every digest and sum, the footprint, and pages that are missing or left over.
    pub fn check<H: Sha256>(&self, pages: &BTreeMap<PageId, Vec<u8>>) -> Result<(), Error> {
        let mut changes: Vec<_> = self.top.leaf().map(Change::Set).into_iter().collect();
        for page in pages.values() {
            changes.extend(Page::parse(self.format, page)?.leaves().map(Change::Set));
        }
        let rebuilt =
            Self::new(self.format).apply::<H>(pages, &mut Unmetered, &Batch::new(changes)?)?;
        let is_same = rebuilt.trie == *self
            && rebuilt.pages.len() == pages.len()
            && rebuilt.pages.iter().all(|(id, page)| page.as_ref() == pages.get(id));
        is_same.then_some(()).ok_or(Error::DamagedPage)
    }
}
