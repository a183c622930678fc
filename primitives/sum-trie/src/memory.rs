//! A trie whose pages are in memory.

use crate::{
    Batch, Changeset, Error, Format, Leaf, Native, PAGE_LEVELS, PageId, PageStore, Path,
    ProvenClaim, Query, Root, Trie, Unmetered, page::Page,
};
use foldhash::fast::RandomState;
use std::{borrow::Cow, collections::HashMap, hint::black_box};

/// The pages above this depth are so few that they stay in the processor's cache.
const FIRST_COLD_DEPTH: usize = 2 * PAGE_LEVELS;
/// More walks at once would push each other's nodes out of that cache.
const WALKS_AT_ONCE: usize = 16;

/// A trie and its pages, for work off chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryTrie {
    trie: Trie,
    pages: HashMap<PageId, Vec<u8>, RandomState>,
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
        if let Query::Key(path) | Query::Closest(path) = query {
            self.fetch_ahead(&[path]);
        }
        self.trie.prove::<Native>(self, query)
    }

    /// Proves what is at each of `paths`, in less time than one by one.
    pub fn prove_each(&self, paths: &[Path]) -> impl Iterator<Item = Result<ProvenClaim, Error>> {
        paths.chunks(WALKS_AT_ONCE).flat_map(move |paths| {
            self.fetch_ahead(paths);
            paths.iter().map(move |path| self.trie.prove::<Native>(self, Query::Key(*path)))
        })
    }

    /// A walk would miss the processor's cache at each level, one after another. Here those waits overlap.
    fn fetch_ahead(&self, paths: &[Path]) {
        // Few paths go deeper than this, unless they were chosen to.
        let usual_depth = self.pages.len().max(1).ilog2() as usize + PAGE_LEVELS;
        let depths = (FIRST_COLD_DEPTH..usual_depth).step_by(PAGE_LEVELS);
        let mut cold = Vec::with_capacity(paths.len() * depths.len());
        for path in paths {
            cold.extend(
                depths.clone().map(|depth| (PageId::new(path, depth), path, depth, &[][..])),
            );
        }
        // Each step has a loop of its own, since a short loop lets the processor start many reads at once.
        for (id, .., bytes) in &mut cold {
            *bytes = self.pages.get(id).map_or(&[], Vec::as_slice);
        }
        black_box(cold.iter().fold(0, |mixed, (.., bytes)| mixed ^ bytes.first().unwrap_or(&0)));
        for (_, path, depth, bytes) in cold {
            if let Ok(page) = Page::parse(self.trie.format, bytes) {
                black_box(page.touch(path, depth));
            }
        }
    }

    /// Applies all of `batch`, or none of it.
    pub fn apply(&mut self, batch: &Batch) -> Result<(), Error> {
        if let [change] = batch.changes() {
            self.fetch_ahead(&[*change.path()]);
        }
        self.commit(self.trie.apply::<Native>(self, &mut Unmetered, batch)?);
        Ok(())
    }

    /// Stores a change that was worked out on this trie as it stands.
    pub fn commit(&mut self, changeset: Changeset) {
        self.trie = changeset.trie;
        self.pages.reserve(changeset.pages.len().saturating_sub(self.pages.len()));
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
        self.pages.get(id).map(Cow::from)
    }
}
