//! What an import changes in a trie, wherever its pages are.

use assay_sum_trie::{Change, Error, Format, Leaf, Native, PageStore, Trie};

/// What becomes of the leaves that an import lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportMode {
    /// They stay.
    Merge,
    /// They are removed.
    Replace,
}

impl ImportMode {
    /// Whether every page is read, and not only those on the paths of the import.
    pub fn reads_all(self, format: Format) -> bool {
        // A sum trie's root counts its leaves. A plain trie's must be counted one by one.
        self == Self::Replace || format == Format::Plain
    }
}

/// The changes that bring an import's leaves into a trie.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Changes that lower the sum come first, so that no sum on the way is larger than both the first and the last.
    pub changes: Vec<Change>,
    /// The leaves to set.
    pub changed: usize,
    /// The leaves that are there already.
    pub skipped: usize,
    /// The trie's other leaves, if they are to be removed.
    pub removed: usize,
    /// The trie's other leaves, if they stay.
    pub kept: usize,
}

impl Difference {
    /// Compares `trie` with `leaves`, which are sorted by path and distinct.
    pub fn between(
        trie: &Trie,
        pages: &impl PageStore,
        leaves: &[Leaf],
        mode: ImportMode,
    ) -> Result<Self, Error> {
        let mut changes = Vec::new();
        let mut count = trie.root::<Native>().digest().count as usize;
        if mode.reads_all(trie.format()) {
            count = 0;
            trie.for_each_leaf(pages, |old| {
                count += 1;
                let is_lacking =
                    || leaves.binary_search_by_key(&old.path, |leaf| leaf.path).is_err();
                if mode == ImportMode::Replace && is_lacking() {
                    changes.push(Change::Remove(old.path));
                }
            })?;
        }
        let removed = changes.len();

        let mut raising = Vec::new();
        let mut present = 0;
        for leaf in leaves {
            let old = trie.get(pages, &leaf.path)?;
            present += usize::from(old.is_some());
            match old {
                Some(old) if old == *leaf => {}
                Some(old) if old.weight > leaf.weight => changes.push(Change::Set(*leaf)),
                _ => raising.push(Change::Set(*leaf)),
            }
        }
        changes.append(&mut raising);

        let changed = changes.len() - removed;
        let kept = count.saturating_sub(present + removed);
        Ok(Self { changes, changed, skipped: leaves.len() - changed, removed, kept })
    }
}
