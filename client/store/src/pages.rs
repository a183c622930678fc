//! A store's pages, as the trie's algorithms take them.
//!
//! A page's checksum shows that it is whole, but an outdated page has a good checksum too. So each page is also
//! checked against the digest that its parent has for it, and the first page against the root. A whole page agrees
//! with its own top two nodes, so hashing those is enough.

use crate::{
    error::{Error, Result},
    file::{File, Lookup},
    records::{PAGES, page_key},
};
use assay_sum_trie::{
    Native, PAGE_LEVELS, PageId, PageStore, Path, Root, Trie,
    page_digests::{digest_above, digest_below},
};
use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

/// The pages that are newer than the file's, with `None` for those that are deleted. They need no check.
pub type ChangedPages = HashMap<PageId, Option<Vec<u8>>>;

type Page<'a> = Cow<'a, [u8]>;

pub struct Pages<'a> {
    lookup: Lookup<'a>,
    changed: &'a ChangedPages,
    root: Root,
    /// The checked pages from the root down to the last one read. A walk finds each page's parent here.
    trail: RefCell<Vec<(PageId, Page<'a>)>>,
    /// Why a page could not be had. The trie learns only that it could not.
    fault: OnceCell<Error>,
}

impl<'a> Pages<'a> {
    fn checked_page(&self, id: &PageId) -> Result<Page<'a>> {
        let (path, depth) = position_of(id);
        let format = self.root.format();
        let last_level = depth / PAGE_LEVELS;
        let mut trail = self.trail.borrow_mut();
        for level in 0..=last_level {
            let depth = level * PAGE_LEVELS;
            let id = PageId::new(&path, depth);
            if trail.get(level).is_some_and(|(known, _)| *known == id) {
                continue;
            }
            trail.truncate(level);
            if let Some(page) = self.changed.get(&id) {
                trail.push((id, page.as_deref().ok_or(Error::Damaged)?.into()));
                continue;
            }
            let expected = match trail.last() {
                Some((_, parent)) => {
                    digest_below::<Native>(format, parent, &path, depth - PAGE_LEVELS)
                }
                None => Some(self.root.digest()),
            };
            let page = (self.lookup)(&page_key(&id))?.ok_or(Error::Damaged)?;
            let found = digest_above::<Native>(format, &page).ok_or(Error::Damaged)?;
            if Some(found) != expected {
                return Err(Error::Damaged);
            }
            trail.push((id, page.into()));
        }
        Ok(trail[last_level].1.clone())
    }
}

impl PageStore for Pages<'_> {
    fn page(&self, id: &PageId) -> Option<Cow<'_, [u8]>> {
        match self.checked_page(id) {
            Ok(page) => Some(page),
            Err(fault) => {
                self.fault.get_or_init(|| fault);
                None
            }
        }
    }
}

/// A path through the node above a page, and that node's depth. The key is its turns and then a 1 bit.
fn position_of(id: &PageId) -> (Path, usize) {
    let key = page_key(id);
    let mut path = Path::default();
    path.0[..key.len()].copy_from_slice(&key);
    let padding = key.last().map_or(0, |last| last.trailing_zeros() as usize);
    (path, 8 * key.len() - padding - 1)
}

/// Runs `work` on the pages that `trie` has in `changed` and in `file`. A fault of the disk comes before any verdict.
pub fn with_pages<T>(
    file: &File,
    changed: &ChangedPages,
    trie: &Trie,
    work: impl FnOnce(&Pages<'_>) -> Result<T, assay_sum_trie::Error>,
) -> Result<T> {
    file.read(PAGES, |lookup| {
        let root = trie.root::<Native>();
        let pages =
            Pages { lookup, changed, root, trail: RefCell::default(), fault: OnceCell::new() };
        let result = work(&pages);
        match pages.fault.into_inner() {
            Some(fault) => Err(fault),
            None => Ok(result?),
        }
    })
}
