//! Reading and changing a store.

use crate::{
    difference::{Difference, ImportMode},
    error::{Error, Result},
    file::{File, guarded},
    pages::with_pages,
    records::{HEAD_KEY, Head, META, PAGES, page_key},
};
use assay_sum_trie::{
    Batch, Change, Format, Leaf, Multiproof, Native, Path, Query, Root, Trie, Unmetered, Witness,
};
use codec::Encode;

/// The changes whose pages are in memory at one time.
const CHANGES_AT_ONCE: usize = 1 << 15;

/// A trie on disk. Dropping it discards what is not committed.
pub struct Store {
    pub(crate) file: File,
    pub(crate) head: Head,
}

impl Store {
    /// Opens the store at `path` for writing, and first makes an empty one if there is no file.
    pub fn create(path: &std::path::Path, format: Format) -> Result<Self> {
        if !path.exists() {
            let head = Head { trie: Trie::new(format), link: None, first_undo: 0, next_undo: 0 };
            File::create(path, |file| write_head(file, &head))?;
        }
        let store = Self::open(path)?;
        if store.format() != format {
            return Err(Error::OtherFormat);
        }
        Ok(store)
    }

    /// Opens a store for writing. No other program can open it meanwhile.
    pub fn open(path: &std::path::Path) -> Result<Self> {
        Self::of(guarded(|| File::open(path))?)
    }

    /// Opens a store for reading. Other programs can read it meanwhile.
    pub fn open_read_only(path: &std::path::Path) -> Result<Self> {
        Self::of(guarded(|| File::open_read_only(path))?)
    }

    fn of(file: File) -> Result<Self> {
        let head = file.record(META, HEAD_KEY)?;
        Ok(Self { file, head })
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
        with_pages(&self.file, |pages| self.head.trie.get(pages, path))
    }

    /// Shows `visit` every leaf, from left to right.
    pub fn for_each_leaf(&self, visit: impl FnMut(Leaf)) -> Result<()> {
        with_pages(&self.file, |pages| self.head.trie.for_each_leaf(pages, visit))
    }

    /// Answers `query` and proves the answer.
    pub fn prove(&self, query: Query) -> Result<Witness> {
        with_pages(&self.file, |pages| self.head.trie.prove::<Native>(pages, query))
    }

    /// What someone who has only the root needs to apply `batch`.
    pub fn multiproof(&self, batch: &Batch) -> Result<Multiproof> {
        with_pages(&self.file, |pages| self.head.trie.multiproof::<Native>(pages, batch))
    }

    /// What importing `leaves`, which are sorted by path and distinct, would change.
    pub fn difference(&self, leaves: &[Leaf], mode: ImportMode) -> Result<Difference> {
        with_pages(&self.file, |pages| Difference::between(&self.head.trie, pages, leaves, mode))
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
        let trie = self.head.trie;
        let changeset =
            with_pages(&self.file, |pages| trie.apply::<Native>(pages, &mut Unmetered, batch))?;
        let mut entries: Vec<_> =
            changeset.pages.into_iter().map(|(id, page)| (page_key(&id), page)).collect();
        // The database fills its own pages best from keys that rise.
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.file.write(PAGES, entries)?;
        self.head.trie = changeset.trie;
        Ok(())
    }

    /// Puts all changes on disk, or none of them. After a failure, the store must be opened again.
    pub fn commit(&mut self) -> Result<()> {
        write_head(&mut self.file, &self.head)?;
        self.file.commit()
    }
}

fn write_head(file: &mut File, head: &Head) -> Result<()> {
    file.write(META, [(HEAD_KEY, Some(head.encode()))])
}
