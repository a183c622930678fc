//! A trie whose pages are in memory.

use crate::{
    Batch, Changeset, Error, Format, Leaf, Native, PageId, PageStore, Path, ProvenClaim, Query,
    Root, Trie, Unmetered, page::Page,
};
use std::{borrow::Cow, collections::HashMap, hint::black_box, ops::BitXor};

const CACHE_LINE: usize = 64;

/// A trie and its pages, for work off chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryTrie {
    trie: Trie,
    pages: HashMap<PageId, Vec<u8>>,
}

impl MemoryTrie {
    /// A trie without leaves.
    pub fn new(format: Format) -> Self {
        Self::from_pages(Trie::new(format), [])
    }

    /// A copy of a trie that is kept elsewhere. It serves for the paths whose pages it is given.
    pub fn from_pages(trie: Trie, pages: impl IntoIterator<Item = (PageId, Vec<u8>)>) -> Self {
        Self { trie, pages: pages.into_iter().collect() }
    }

    /// All but the pages.
    pub fn head(&self) -> &Trie {
        &self.trie
    }

    /// The pages, in no order.
    pub fn pages(&self) -> impl Iterator<Item = (&PageId, &[u8])> {
        self.pages.iter().map(|(id, page)| (id, page.as_slice()))
    }

    /// The root.
    pub fn root(&self) -> Root {
        self.trie.root::<Native>()
    }

    /// The leaf at `path`.
    pub fn get(&self, path: &Path) -> Result<Option<Leaf>, Error> {
        self.trie.get(self, path)
    }

    /// Every leaf that it has the page of, in no order.
    pub fn leaves(&self) -> Result<Vec<Leaf>, Error> {
        let mut leaves = Vec::from_iter(self.trie.top.leaf());
        for page in self.pages.values() {
            leaves.extend(Page::parse(self.trie.format, page)?.leaves());
        }
        Ok(leaves)
    }

    /// Answers `query` and proves the answer.
    pub fn prove(&self, query: Query) -> Result<ProvenClaim, Error> {
        self.trie.prove::<Native>(self, query)
    }

    /// Applies all of `batch`, or none of it.
    pub fn apply(&mut self, batch: &Batch) -> Result<(), Error> {
        self.commit(self.trie.apply::<Native>(self, &mut Unmetered, batch)?);
        Ok(())
    }

    /// Stores a change that was worked out on this trie as it stands.
    pub fn commit(&mut self, changeset: Changeset) {
        self.trie = changeset.trie;
        for (id, page) in changeset.pages {
            match page {
                Some(page) => self.pages.insert(id, page),
                None => self.pages.remove(&id),
            };
        }
    }
}

impl PageStore for MemoryTrie {
    fn page(&self, id: &PageId) -> Option<Cow<'_, [u8]>> {
        let page = self.pages.get(id)?;
        // A walk would miss the processor's cache once for each level. This has those waits overlap.
        black_box(page.iter().step_by(CACHE_LINE).fold(0_u8, BitXor::bitxor));
        Some(page.into())
    }
}
