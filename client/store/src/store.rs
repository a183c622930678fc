//! Reading and changing a store.

use crate::{
    difference::{Difference, ImportMode},
    error::{Error, Result},
    file::File,
    journal::Journal,
    pages::{Pages, with_pages},
    records::Head,
};
use assay_sum_trie::{
    Batch, Change, Changeset, Format, Leaf, Multiproof, Native, Path, ProvenClaim, Query, Root,
    Trie, Unmetered,
};

/// The changes whose pages are in memory at one time.
const CHANGES_AT_ONCE: usize = 1 << 15;

/// A trie on disk. Dropping it discards what is not committed.
///
/// After its first commit, a writer commits only each batch's changes. Their pages are written back once they
/// take 128 MiB or the changes number 65,536, and when the store is dropped.
pub struct Store {
    pub(crate) file: File,
    pub(crate) head: Head,
    journal: Journal,
    /// The head, for as long as nothing has been applied since the last commit.
    committed: Option<Head>,
}

impl Store {
    /// Opens the store at `path` for writing, or starts an empty one if nothing is there.
    ///
    /// A new store appears at `path` only with its first commit. That commit fails with [`Error::InUse`] if
    /// another program has made a file there meanwhile.
    pub fn create(path: &std::path::Path, format: Format) -> Result<Self> {
        if !path.exists() && !path.is_symlink() {
            let head = Head { trie: Trie::new(format), link: None, first_undo: 0, next_undo: 0 };
            return Ok(Self {
                file: File::create(path)?,
                head,
                journal: Journal::default(),
                committed: None,
            });
        }
        let store = Self::open(path)?;
        if store.format() != format {
            return Err(Error::OtherFormat);
        }
        Ok(store)
    }

    /// Opens a store for writing. No other program can open it meanwhile.
    pub fn open(path: &std::path::Path) -> Result<Self> {
        Self::from_file(File::open(path)?)
    }

    /// Opens a store for reading. Other programs can read it meanwhile.
    pub fn open_read_only(path: &std::path::Path) -> Result<Self> {
        // Only a writer can tidy up after one that crashed.
        let repair = || Self::open(path).map(drop);
        Self::from_file(File::open_read_only(path, repair)?)
    }

    fn from_file((file, head): (File, Head)) -> Result<Self> {
        let journal = Journal::read(&file, &head.trie)?;
        Ok(Self { file, head, journal, committed: Some(head) })
    }

    /// The kind of trie.
    pub fn format(&self) -> Format {
        self.head.trie.format()
    }

    /// The root.
    pub fn root(&self) -> Root {
        self.head.trie.root::<Native>()
    }

    /// Whether it has no leaf.
    pub fn is_empty(&self) -> bool {
        self.head.trie == Trie::new(self.format())
    }

    /// The leaf at `path`.
    pub fn get(&self, path: &Path) -> Result<Option<Leaf>> {
        self.with_pages(|trie, pages| trie.get(pages, path))
    }

    /// Shows `visit` every leaf, from left to right.
    pub fn for_each_leaf(&self, visit: impl FnMut(Leaf)) -> Result<()> {
        self.with_pages(|trie, pages| trie.for_each_leaf(pages, visit))
    }

    /// Answers `query` and proves the answer.
    pub fn prove(&self, query: Query) -> Result<ProvenClaim> {
        self.with_pages(|trie, pages| trie.prove::<Native>(pages, query))
    }

    /// What someone who has only the root needs to apply `batch`.
    pub fn multiproof(&self, batch: &Batch) -> Result<Multiproof> {
        self.with_pages(|trie, pages| trie.multiproof::<Native>(pages, batch))
    }

    /// What importing `leaves`, which are sorted by path and distinct, would change.
    pub fn difference(&self, leaves: &[Leaf], mode: ImportMode) -> Result<Difference> {
        self.with_pages(|trie, pages| Difference::between(trie, pages, leaves, mode))
    }

    /// Inserts or replaces a leaf.
    pub fn update(&mut self, leaf: Leaf) -> Result<()> {
        self.apply(&Batch::single(Change::Set(leaf)))
    }

    /// Removes a leaf, which must exist.
    pub fn remove(&mut self, path: Path) -> Result<()> {
        self.apply(&Batch::single(Change::Remove(path)))
    }

    /// Applies all of `batch`, or none of it.
    pub fn apply(&mut self, batch: &Batch) -> Result<()> {
        match self.head.link {
            Some(link) => Err(Error::Linked(link.id)),
            None => self.write_batch(batch),
        }
    }

    /// Applies any number of changes to distinct paths in bounded memory, fastest if they are sorted.
    ///
    /// After a failure some of them may be applied, though none is committed.
    pub fn apply_all(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<()> {
        let mut changes = changes.into_iter().peekable();
        while changes.peek().is_some() {
            self.apply(&Batch::new(changes.by_ref().take(CHANGES_AT_ONCE).collect())?)?;
        }
        Ok(())
    }

    pub(crate) fn write_batch(&mut self, batch: &Batch) -> Result<()> {
        let changeset =
            self.with_pages(|trie, pages| trie.apply::<Native>(pages, &mut Unmetered, batch))?;
        self.write_changeset(batch, changeset)
    }

    pub(crate) fn write_changeset(&mut self, batch: &Batch, changeset: Changeset) -> Result<()> {
        let after = changeset.trie;
        self.committed = None;
        self.journal.add(&mut self.file, self.head.trie, batch, changeset)?;
        self.head.trie = after;
        Ok(())
    }

    /// Puts all changes on disk, or none of them. After a failure, the store must be opened again.
    pub fn commit(&mut self) -> Result<()> {
        self.file.commit(&self.head)?;
        self.committed = Some(self.head);
        self.journal.after_commit();
        Ok(())
    }

    pub(crate) fn with_pages<T>(
        &self,
        work: impl FnOnce(&Trie, &Pages<'_>) -> Result<T, assay_sum_trie::Error>,
    ) -> Result<T> {
        let trie = &self.head.trie;
        with_pages(&self.file, &self.journal.pages, trie, |pages| work(trie, pages))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // Writing back spares the next program a replay. If it fails, as for a reader, the journal still holds.
        if !self.journal.is_empty() && self.committed == Some(self.head) {
            let _ = self.journal.write_back(&mut self.file).and_then(|()| self.commit());
        }
    }
}
