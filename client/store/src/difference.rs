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
        let mut removals = Vec::new();
        let mut updates = Updates::default();
        let mut count = trie.root::<Native>().digest().count as usize;
        if mode.reads_all(trie.format()) {
            count = 0;
            // Both sides are in the order of their paths.
            let mut new = leaves.iter().peekable();
            trie.for_each_leaf(pages, |old| {
                count += 1;
                while let Some(leaf) = new.next_if(|leaf| leaf.path < old.path) {
                    updates.add(leaf, None);
                }
                match new.next_if(|leaf| leaf.path == old.path) {
                    Some(leaf) => updates.add(leaf, Some(old)),
                    None if mode == ImportMode::Replace => removals.push(Change::Remove(old.path)),
                    None => {}
                }
            })?;
            new.for_each(|leaf| updates.add(leaf, None));
        } else {
            for leaf in leaves {
                updates.add(leaf, trie.get(pages, &leaf.path)?);
            }
        }

        let Updates { lowering, raising, present } = updates;
        let removed = removals.len();
        let changed = lowering.len() + raising.len();
        let kept = count.saturating_sub(present + removed);
        let mut changes = removals;
        changes.extend(lowering.into_iter().chain(raising));
        Ok(Self { changes, changed, skipped: leaves.len() - changed, removed, kept })
    }
}

/// The leaves of an import that must be set.
#[derive(Default)]
struct Updates {
    lowering: Vec<Change>,
    raising: Vec<Change>,
    /// How many of the import's paths the trie has.
    present: usize,
}

impl Updates {
    fn add(&mut self, leaf: &Leaf, old: Option<Leaf>) {
        self.present += usize::from(old.is_some());
        match old {
            Some(old) if old == *leaf => {}
            Some(old) if old.weight > leaf.weight => self.lowering.push(Change::Set(*leaf)),
            _ => self.raising.push(Change::Set(*leaf)),
        }
    }
}
