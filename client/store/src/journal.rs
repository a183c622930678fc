//! Makes a batch durable by its changes alone, and writes its pages back later.
//!
//! A batch of scattered leaves changes pages all over the file, but its own record is short. The changed
//! pages wait in memory, where later batches change many of them again. After a crash they are worked out
//! anew from the records.

use crate::{
    error::{Error, Result},
    file::File,
    pages::{ChangedPages, with_pages},
    records::{
        JournalEntry, META, PAGES, VERSION, VERSION_WITH_JOURNAL, decode, journal_key, page_key,
    },
};
use assay_sum_trie::{Batch, Changeset, Native, PageId, Trie, Unmetered};
use codec::Encode;
use std::mem;

/// The most bytes of pages that wait.
const MAX_PAGES_LEN: usize = 128 << 20;
/// The most changes that wait, which bounds the time to open a store after a crash.
const MAX_CHANGES: usize = 1 << 16;

/// The batches whose pages are not yet in the file.
#[derive(Default)]
pub struct Journal {
    pub pages: ChangedPages,
    pages_len: usize,
    entries: u64,
    changes: usize,
    /// Only between commits does waiting pay: a program that commits once would write everything twice.
    takes_batches: bool,
}

impl Journal {
    /// Replays the file's entries, which must lead to `head`.
    pub fn read(file: &File, head: &Trie) -> Result<Self> {
        let mut journal = Self::default();
        let mut reached = *head;
        while let Some(entry) = file.read(META, |lookup| lookup(&journal_key(journal.entries)))? {
            let JournalEntry { before, changes } = decode(&entry)?;
            if journal.entries > 0 && before != reached {
                return Err(Error::Damaged);
            }
            let batch = Batch::new(changes).map_err(|_| Error::Damaged)?;
            let changeset = with_pages(file, &journal.pages, &before, |pages| {
                Ok(before.apply::<Native>(pages, &mut Unmetered, &batch).ok())
            })?;
            let changeset = changeset.ok_or(Error::Damaged)?;
            reached = changeset.trie;
            journal.keep(&batch, changeset);
        }
        if reached == *head { Ok(journal) } else { Err(Error::Damaged) }
    }

    pub fn is_empty(&self) -> bool {
        self.entries == 0
    }

    /// Stores what `batch` has made of the trie `before`.
    pub fn add(
        &mut self,
        file: &mut File,
        before: Trie,
        batch: &Batch,
        changeset: Changeset,
    ) -> Result<()> {
        let changes = batch.changes();
        let has_room =
            self.pages_len < MAX_PAGES_LEN && self.changes + changes.len() <= MAX_CHANGES;
        if !(self.takes_batches && has_room) {
            if !self.is_empty() {
                self.write_back(file)?;
            }
            self.takes_batches = false;
            return write_pages(file, changeset.pages);
        }
        if self.is_empty() {
            file.set_version(VERSION_WITH_JOURNAL)?;
        }
        let entry = JournalEntry { before, changes: changes.into() };
        file.write(META, [(journal_key(self.entries), Some(entry.encode()))])?;
        self.keep(batch, changeset);
        Ok(())
    }

    /// Writes the pages that wait, and removes the entries. Until the next commit, pages go straight to the file.
    pub fn write_back(&mut self, file: &mut File) -> Result<()> {
        // A reader fails here, and so keeps its pages.
        file.set_version(VERSION)?;
        let Self { pages, entries, .. } = mem::take(self);
        file.write(META, (0..entries).map(|number| (journal_key(number), None)))?;
        write_pages(file, pages)
    }

    pub fn after_commit(&mut self) {
        self.takes_batches = true;
    }

    fn keep(&mut self, batch: &Batch, changeset: Changeset) {
        self.entries += 1;
        self.changes += batch.changes().len();
        let len_of = |page: &Option<Vec<u8>>| page.as_ref().map_or(0, Vec::capacity);
        for (id, page) in changeset.pages {
            self.pages_len += len_of(&page);
            self.pages_len -= len_of(&self.pages.insert(id, page).flatten());
        }
    }
}

fn write_pages(
    file: &mut File,
    pages: impl IntoIterator<Item = (PageId, Option<Vec<u8>>)>,
) -> Result<()> {
    let mut entries: Vec<_> = pages.into_iter().map(|(id, page)| (page_key(&id), page)).collect();
    // The database fills its own pages best from keys that rise.
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    file.write(PAGES, entries)
}
