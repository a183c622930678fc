//! Applies a batch in one walk, which reads, hashes and writes each page at most once.

use crate::{
    Batch, Change, Changeset, Error, Format, MAX_DEPTH, MAX_PAGES_ON_PATH, Meter, Node, PageId,
    PageStore, Sha256, Step, Tally, Trie,
    page::{Draft, Page, Region},
    rules::{apply_without_descending, check_weights, join, pushed_down, split},
    store::spend,
    trie::{branching, read_page},
};
use core::marker::PhantomData;

impl Tally {
    /// The most that a batch of one change takes: at each level, a visit and a leaf's hash, and at
    /// the last a second leaf's.
    pub const WORST_SINGLE_CHANGE: Self = Self {
        nodes: 2 * MAX_DEPTH as u64 + 1,
        reads: MAX_PAGES_ON_PATH as u64,
        writes: MAX_PAGES_ON_PATH as u64,
    };
}

impl Trie {
    /// Works out what `batch` makes of the trie, asking `meter` before each step.
    pub fn apply<H: Sha256>(
        &self,
        store: &impl PageStore,
        meter: &mut impl Meter,
        batch: &Batch,
    ) -> Result<Changeset, Error> {
        let format = self.format;
        let changes = batch.changes();
        check_weights(format, changes)?;
        let mut walk =
            Walk { format, store, meter, result: Changeset::new(*self), hasher: PhantomData::<H> };
        walk.result.trie.top = match apply_without_descending(self.top, changes)? {
            Some(top) => top,
            None => walk.rewrite_page(self.top, 0, changes)?,
        };
        Ok(walk.result)
    }
}

struct Walk<'a, H, S, M> {
    format: Format,
    store: &'a S,
    meter: &'a mut M,
    result: Changeset,
    hasher: PhantomData<H>,
}

impl<H: Sha256, S: PageStore, M: Meter> Walk<'_, H, S, M> {
    /// Applies `changes`, of which there are some, under a node whose children start a page.
    fn rewrite_page(
        &mut self,
        node: Node,
        depth: usize,
        changes: &[Change],
    ) -> Result<Node, Error> {
        let path = changes[0].path();
        let stored = match node {
            Node::Inner(_) => {
                spend(self.meter, Step::Read)?;
                Some(read_page(self.store, path, depth)?)
            }
            _ => None,
        };
        let old = match &stored {
            Some(bytes) => Page::parse(self.format, bytes)?,
            None => Page::blank(self.format),
        };
        let mut draft = Draft::replacing(&old);
        let changed = self.rewrite(node, depth, changes, Region::WHOLE, &old, &mut draft)?;
        if changed != node {
            let new = matches!(changed, Node::Inner(_)).then(|| draft.finish());
            if stored.is_none() && new.is_some() {
                spend(self.meter, Step::Read)?;
            }
            self.result.replace(self.meter, PageId::new(path, depth), stored.as_deref(), new)?;
        }
        Ok(changed)
    }

    /// Applies `changes` under a node whose children are in `region` of the page at hand.
    fn rewrite(
        &mut self,
        node: Node,
        depth: usize,
        changes: &[Change],
        region: Region,
        old: &Page<'_>,
        draft: &mut Draft,
    ) -> Result<Node, Error> {
        let depth = branching(depth)?;
        spend(self.meter, Step::Node)?;
        let mut children = match node {
            Node::Inner(_) => old.children(region),
            _ => pushed_down(node, depth),
        };
        let sides = split(changes, depth).into_iter().zip(region.halves());
        for (child, (changes, region)) in children.iter_mut().zip(sides) {
            *child = match apply_without_descending(*child, changes)? {
                Some(changed) => {
                    draft.copy(old, region);
                    changed
                }
                None if region.is_spent() => self.rewrite_page(*child, depth + 1, changes)?,
                None => self.rewrite(*child, depth + 1, changes, region, old, draft)?,
            };
        }

        let parent = join::<H>(self.format, self.meter, &children)?;
        if let Node::Inner(_) = parent {
            draft.push_children(region, &children);
        }
        Ok(parent)
    }
}
