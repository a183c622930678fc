//! Builds a snapshot's trie, and makes its receipts.

use crate::{
    error::{Error, Result},
    heading::Heading,
    json::Version,
    leaves::{self, Salt},
    limits::MAX_SPLIT,
    receipt::{Receipt, ReceiptLeaf},
    rows::Rows,
    salts::{Salts, Secret},
};
use assay_formats::{Decimal, Hex};
use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Query, Root};

/// A table with its trie.
pub struct Snapshot {
    rows: Rows,
    pub(crate) heading: Heading,
    pub(crate) split: u8,
    salts: Salts,
    trie: MemoryTrie,
}

impl Snapshot {
    /// Spreads each row over `split` leaves, and rounds its amount up to the heading's unit.
    ///
    /// The same rows, heading, split and secret give the same snapshot.
    pub fn build(rows: Rows, heading: Heading, split: u8, secret: &Secret) -> Result<Self> {
        Error::check_range("the split", split.into(), 1, MAX_SPLIT.into())?;
        heading.check_limits()?;
        let salts = Salts::new(secret, &heading, split, &rows.digest());
        let mut snapshot = Self { rows, heading, split, salts, trie: MemoryTrie::new(Format::Sum) };

        let mut changes = Vec::with_capacity(snapshot.rows() * usize::from(split));
        for index in 0..snapshot.rows() {
            let (_, leaves) = snapshot.leaves(index)?;
            changes.extend(leaves.into_iter().map(Change::Set));
        }
        snapshot.trie.apply(&Batch::new(changes)?)?;
        Ok(snapshot)
    }

    /// The root to publish. It counts leaves, and not rows.
    pub fn root(&self) -> Root {
        self.trie.root()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.count()
    }

    /// The receipt of the row at `index` in the file.
    ///
    /// # Panics
    ///
    /// Unless `index` is below [`Self::rows`].
    pub fn receipt(&self, index: usize) -> Result<Receipt> {
        self.receipt_with_leaves(index).map(|(receipt, _)| receipt)
    }

    pub(crate) fn receipt_with_leaves(&self, index: usize) -> Result<(Receipt, Vec<Leaf>)> {
        let row = self.rows.get(index);
        let (salt, leaves) = self.leaves(index)?;
        let prove = |leaf: &Leaf| {
            let side_nodes = self.trie.prove(Query::Key(leaf.path))?.proof.side_nodes;
            Ok(ReceiptLeaf { weight: leaf.weight, side_nodes })
        };
        let receipt = Receipt {
            version: Version,
            key: row.key.into(),
            value: row.value.into(),
            amount: row.amount.into(),
            unit: self.heading.unit.clone(),
            label: self.heading.label.clone(),
            root: self.root(),
            salt: Hex(salt),
            leaves: leaves.iter().map(prove).collect::<Result<_>>()?,
        };
        Ok((receipt, leaves))
    }

    fn leaves(&self, index: usize) -> Result<(Salt, Vec<Leaf>)> {
        let row = self.rows.get(index);
        let weight =
            Decimal::parse(row.amount).and_then(|amount| self.heading.unit.weight_of(&amount));
        let weight = weight.ok_or(assay_formats::Error::SumOverflow)?;
        let salt = self.salts.of(row.key);
        let weights = leaves::split(weight, self.split, &salt);
        Ok((salt, leaves::leaves_of(&self.heading, row, &salt, &weights)))
    }
}
