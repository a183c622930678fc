//! A walk that goes down both sides of a trie, and reads each page when it reaches it.

use crate::{
    Error, Format, Node, PageStore, Path,
    page::{Page, Region},
    trie::{branching, read_page},
};

/// An inner node, as a walk over pages meets it.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// From `depth` on, this turns left.
    path: Path,
    depth: usize,
    page: Page<'a>,
    region: Region,
}

impl Position<'_> {
    pub fn top(format: Format) -> Self {
        Self { path: Path::default(), depth: 0, page: Page::blank(format), region: Region::SPENT }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Shows `visit` both children, each with the position that it has if it is inner too.
    pub fn with_children<T>(
        &self,
        store: &impl PageStore,
        visit: impl FnOnce([(Node, Position<'_>); 2]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let depth = branching(self.depth)?;
        let bytes;
        let (page, region) = if self.region.is_spent() {
            bytes = read_page(store, &self.path, depth)?;
            (Page::parse(self.page.format(), &bytes)?, Region::WHOLE)
        } else {
            (self.page, self.region)
        };
        let children = page.children(region);
        let paths = [self.path, self.path.flipped(depth)];
        let regions = region.halves();
        visit([0, 1].map(|side| {
            let below =
                Position { path: paths[side], depth: depth + 1, page, region: regions[side] };
            (children[side], below)
        }))
    }
}
