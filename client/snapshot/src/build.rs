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
use assay_formats::{Decimal, Hex, json_lines};
use assay_sum_trie::{Batch, Change, Digest, Format, Leaf, MemoryTrie, Path, Root};
use rayon::prelude::*;
use std::ops::Range;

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

        let mut changes =
            vec![Change::Remove(Path::default()); snapshot.rows() * usize::from(split)];
        changes.par_chunks_mut(split.into()).enumerate().try_for_each(|(index, of_row)| {
            let (_, leaves) = snapshot.leaves(index)?;
            of_row.iter_mut().zip(leaves).for_each(|(change, leaf)| *change = Change::Set(leaf));
            Ok::<_, Error>(())
        })?;
        changes.par_sort_unstable_by_key(|change| *change.path());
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
        let listed = |leaf: &Leaf, side_nodes| ReceiptLeaf { weight: leaf.weight, side_nodes };
        Ok(self.receipts(index..index + 1, listed)?.remove(0))
    }

    pub(crate) fn max_receipt_len(&self) -> usize {
        let rows = (0..self.rows()).map(|index| self.rows.get(index));
        let longest = rows.map(|row| row.key.len() + row.value.len()).max().unwrap_or(0);
        json_lines::line_len(self.split.into(), longest)
    }

    /// The receipts of `rows`, with what `listed` makes of each leaf and its side nodes.
    pub(crate) fn receipts<Listed>(
        &self,
        rows: Range<usize>,
        listed: impl Fn(&Leaf, Vec<Digest>) -> Listed,
    ) -> Result<Vec<Receipt<Listed>>> {
        let salted = rows.clone().map(|index| self.leaves(index)).collect::<Result<Vec<_>>>()?;
        let paths: Vec<_> =
            salted.iter().flat_map(|(_, leaves)| leaves).map(|leaf| leaf.path).collect();
        let mut proofs = self.trie.prove_each(&paths);
        let receipt = |(index, (salt, leaves)): (usize, (Salt, Vec<Leaf>))| {
            let row = self.rows.get(index);
            let proven = leaves.iter().zip(&mut proofs);
            let leaves = proven.map(|(leaf, proven)| Ok(listed(leaf, proven?.proof.side_nodes)));
            Ok(Receipt {
                version: Version,
                key: row.key.into(),
                value: row.value.into(),
                amount: row.amount.into(),
                unit: self.heading.unit.clone(),
                label: self.heading.label.clone(),
                root: self.root(),
                salt: Hex(salt),
                leaves: leaves.collect::<Result<_>>()?,
            })
        };
        rows.zip(salted).map(receipt).collect()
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
