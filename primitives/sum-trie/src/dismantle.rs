//! Deletes a trie's pages a few at a time, from the bottom left.
//!
//! It follows the pages' own links. Iterating over a store's keys instead would also pass over those
//! deleted earlier in the same block, at a cost that nothing bounds.

use crate::{
    Changeset, Error, MAX_PAGES_ON_PATH, Meter, Node, PAGE_LEVELS, PageId, PageStore, Path, Step,
    Tally, Trie,
    page::{Draft, Page, Region},
    store::spend,
    trie::{branching, read_page},
};

impl Tally {
    /// The most that [`Trie::dismantle`] takes: the pages deleted, and those above the last of them.
    pub const fn worst_dismantling(pages: u32) -> Self {
        let touched = pages as u64 + MAX_PAGES_ON_PATH as u64;
        Self { nodes: touched * ((1 << PAGE_LEVELS) - 1), reads: touched, writes: touched }
    }
}

impl Trie {
    /// Works out the deletion of up to `pages` pages. The trie is gone once its footprint is zero.
    ///
    /// Digests are not kept up to date, so what is left is fit only for more of this.
    pub fn dismantle(
        &self,
        store: &impl PageStore,
        meter: &mut impl Meter,
        pages: u32,
    ) -> Result<Changeset, Error> {
        if self.is_witnessed() {
            return Ok(Changeset::new(Self::new(self.format)));
        }
        let mut remover =
            PageRemover { store, meter, pages_left: pages, result: Changeset::new(*self) };
        remover.result.trie.top = remover.clear_below(self.top, Path::default(), 0)?;
        Ok(remover.result)
    }
}

struct PageRemover<'a, S, M> {
    store: &'a S,
    meter: &'a mut M,
    pages_left: u32,
    result: Changeset,
}

impl<S: PageStore, M: Meter> PageRemover<'_, S, M> {
    /// What is left of a node whose children start a page.
    fn clear_below(&mut self, node: Node, path: Path, depth: usize) -> Result<Node, Error> {
        if !matches!(node, Node::Inner(_)) || self.pages_left == 0 {
            return Ok(node);
        }
        spend(self.meter, Step::Read)?;
        let stored = read_page(self.store, &path, depth)?;
        let old = Page::parse(self.result.trie.format, &stored)?;
        let mut draft = Draft::replacing(&old);
        self.clear_region(path, depth, Region::WHOLE, &old, &mut draft)?;

        // With pages to spare, nothing can be left below.
        let is_deleted = self.pages_left > 0;
        self.pages_left -= u32::from(is_deleted);
        let new = (!is_deleted).then(|| draft.finish());
        self.result.replace(self.meter, PageId::new(&path, depth), Some(&stored), new)?;
        Ok(if is_deleted { Node::Empty } else { node })
    }

    /// Clears the pages below `region`. From `depth` on, `path` turns left.
    fn clear_region(
        &mut self,
        path: Path,
        depth: usize,
        region: Region,
        old: &Page<'_>,
        draft: &mut Draft,
    ) -> Result<(), Error> {
        spend(self.meter, Step::Node)?;
        let mut children = old.children(region);
        let sides = [path, path.flipped(branching(depth)?)].into_iter().zip(region.halves());
        for (child, (path, region)) in children.iter_mut().zip(sides) {
            if region.is_spent() {
                *child = self.clear_below(*child, path, depth + 1)?;
            } else if let Node::Inner(_) = child {
                self.clear_region(path, depth + 1, region, old, draft)?;
            }
        }
        draft.push_children(region, &children);
        Ok(())
    }
}
