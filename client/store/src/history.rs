//! Keeps the way back from each batch that a chain has not yet made final.
//!
//! A batch is committed here before it is sent. Whatever then becomes of the program or of the transaction, the
//! chain has a root that the store has had.

use crate::{
    error::{Error, Result},
    records::{HISTORY, Link, Undo},
    store::Store,
};
use assay_sum_trie::{Batch, Change, Native, Root, Unmetered};
use codec::Encode;

impl Store {
    /// The witnessed trie that it follows, if any.
    pub fn link(&self) -> Option<Link> {
        self.head.link
    }

    /// Has it follow a witnessed trie. From then on, [`Self::apply`] is rejected.
    pub fn set_link(&mut self, link: Link) {
        self.head.link = Some(link);
    }

    /// Applies all of `batch` or none of it, and keeps the way back.
    pub fn apply_with_undo(&mut self, batch: &Batch) -> Result<()> {
        let changes = self.with_pages(|trie, pages| {
            let restoring = |change: &Change| {
                let old = trie.get(pages, change.path())?;
                Ok(old.map_or(Change::Remove(*change.path()), Change::Set))
            };
            batch.changes().iter().map(restoring).collect()
        })?;
        let undo = Undo { root: self.root(), changes };
        self.write_batch(batch)?;
        self.file.write(HISTORY, [(self.head.next_undo.to_be_bytes(), Some(undo.encode()))])?;
        self.head.next_undo += 1;
        Ok(())
    }

    /// The roots that it can go back to, oldest first, and then its own.
    pub fn known_roots(&self) -> Result<Vec<Root>> {
        let numbers = self.head.first_undo..self.head.next_undo;
        let earlier = numbers.map(|number| self.undo(number).map(|undo| undo.root));
        earlier.chain([Ok(self.root())]).collect()
    }

    /// Undoes batches until it has `root`. If that is not a known root, it changes nothing and returns `false`.
    pub fn roll_back_to(&mut self, root: Root) -> Result<bool> {
        if !self.known_roots()?.contains(&root) {
            return Ok(false);
        }
        while self.root() != root {
            self.undo_last_batch()?;
        }
        Ok(true)
    }

    /// Numbers are used again after a rollback, so a lost write can leave the way back from another batch.
    /// Such a record does not lead to the root that it states.
    fn undo_last_batch(&mut self) -> Result<()> {
        let last = self.head.next_undo - 1;
        let Undo { root, changes } = self.undo(last)?;
        let batch = Batch::new(changes).map_err(|_| Error::Damaged)?;
        let undone = self.with_pages(|trie, pages| {
            Ok(trie.apply::<Native>(pages, &mut Unmetered, &batch).ok())
        })?;
        let changeset = undone.filter(|changeset| changeset.trie.root::<Native>() == root);
        self.write_changeset(&batch, changeset.ok_or(Error::Damaged)?)?;
        self.file.write(HISTORY, [(last.to_be_bytes(), None)])?;
        self.head.next_undo = last;
        Ok(())
    }

    /// Forgets the way back to all that came before `root`, if that is a known root.
    pub fn forget_before(&mut self, root: Root) -> Result<()> {
        let before = self.known_roots()?.iter().position(|known| *known == root).unwrap_or(0);
        let first_kept = self.head.first_undo + before as u64;
        let forgotten =
            (self.head.first_undo..first_kept).map(|number| (number.to_be_bytes(), None));
        self.file.write(HISTORY, forgotten)?;
        self.head.first_undo = first_kept;
        Ok(())
    }

    fn undo(&self, number: u64) -> Result<Undo> {
        self.file.record(HISTORY, &number.to_be_bytes())
    }
}
