//! A store's pages, as the trie's algorithms take them.

use crate::{
    error::{Error, Result},
    file::{File, Lookup},
    records::{PAGES, page_key},
};
use assay_sum_trie::{PageId, PageStore};
use std::{borrow::Cow, cell::OnceCell};

pub struct Pages<'a> {
    lookup: Lookup<'a>,
    /// Why a page could not be had. The trie learns only that it could not.
    fault: OnceCell<Error>,
}

impl PageStore for Pages<'_> {
    fn page(&self, id: &PageId) -> Option<Cow<'_, [u8]>> {
        match (self.lookup)(&page_key(id)) {
            Ok(page) => page.map(Cow::from),
            Err(fault) => {
                self.fault.get_or_init(|| fault);
                None
            }
        }
    }
}

/// Runs `work` on the pages of `file`. A fault of the disk comes before any verdict.
pub fn with_pages<T>(
    file: &File,
    work: impl FnOnce(&Pages<'_>) -> Result<T, assay_sum_trie::Error>,
) -> Result<T> {
    file.read(PAGES, |lookup| {
        let pages = Pages { lookup, fault: OnceCell::new() };
        let result = work(&pages);
        match pages.fault.into_inner() {
            Some(fault) => Err(fault),
            None => Ok(result?),
        }
    })
}
