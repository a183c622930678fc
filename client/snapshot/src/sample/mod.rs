//! Rows drawn in proportion to their weight, for an auditor.
//!
//! A heavy row comes many times, so a sample's file can be far larger than its table. It is never held whole.

mod draw;
mod reader;

use crate::{
    error::{Error, Result},
    fields,
    heading::{Heading, Unit},
    json,
    receipt::Receipt,
};
use assay_sum_trie::Root;
pub use draw::Draws;
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, io::Read, sync::Arc};

/// The most rows in a sample.
pub const MAX_SAMPLE_ROWS: usize = 10_000;
/// The most bytes in a sample's file.
pub const MAX_SAMPLE_LEN: u64 = 1 << 30;

/// The rows that a seed draws under the root which the sample itself states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    root: Root,
    heading: Heading,
    rows: Vec<Arc<SampledRow>>,
}

/// A row of the table.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct SampledRow {
    /// Its key.
    pub key: String,
    /// Its value.
    pub value: String,
    /// Its exact amount, in decimal.
    pub amount: String,
}

/// One draw, as the file has it.
#[derive(Serialize, Deserialize)]
struct DrawnRow {
    /// With all weights laid end to end from the left, one of the row's leaves covers this position.
    #[serde(with = "json::weight")]
    position: u64,
    receipt: Receipt,
}

impl Sample {
    /// Reads a sample's file, which must have the `count` rows that `seed` draws under one root and heading.
    pub fn read(file: impl Read, seed: &[u8], count: usize) -> Result<Self> {
        check_count(count)?;
        let mut sample = None;
        let mut distinct = HashSet::new();
        reader::for_each_row(file, |drawn| {
            let sample = sample.get_or_insert_with(|| Self::started_by(&drawn.receipt));
            let number = sample.rows.len() + 1;
            if number > count {
                return Err(Error::ExtraRows { expected: count });
            }
            let checked = sample.check_next(&drawn, seed);
            checked.map_err(|cause| Error::InSample { number, cause: cause.into() })?;

            let Receipt { key, value, amount, .. } = drawn.receipt;
            let row = Arc::new(SampledRow { key, value, amount });
            let row = distinct.get(&row).cloned().unwrap_or(row);
            distinct.insert(Arc::clone(&row));
            sample.rows.push(row);
            Ok(())
        })?;

        let found = sample.as_ref().map_or(0, |sample| sample.rows.len());
        sample.filter(|_| found == count).ok_or(Error::OtherCount { found, expected: count })
    }

    /// The root that it states.
    pub fn root(&self) -> Root {
        self.root
    }

    /// The label and the unit that it states.
    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    /// Checks it against the published `root` and `unit`, and returns its rows in the order of their draws.
    pub fn check(&self, root: &Root, unit: &Unit) -> Result<impl Iterator<Item = &SampledRow>> {
        if self.root != *root {
            return Err(Error::OtherSnapshot { stated: self.root });
        }
        self.heading.unit.check_against(unit)?;
        Ok(self.rows.iter().map(Arc::as_ref))
    }

    fn started_by(first: &Receipt) -> Self {
        Self { root: first.root, heading: first.heading(), rows: Vec::new() }
    }

    fn check_next(&self, drawn: &DrawnRow, seed: &[u8]) -> Result<()> {
        drawn.receipt.check_proofs(&self.root)?;
        drawn.receipt.heading().check_against(&self.heading)?;
        let position = position(&self.root, seed, self.rows.len())?;
        let is_covered = drawn.receipt.spans().any(|span| span.contains(&position));
        (is_covered && drawn.position == position).then_some(()).ok_or(Error::NotDrawn)
    }
}

fn check_count(count: usize) -> Result<()> {
    Error::check_range("the rows of a sample", count, 1, MAX_SAMPLE_ROWS)
}

/// The position of the draw at `index`, which is below [`MAX_SAMPLE_ROWS`].
fn position(root: &Root, seed: &[u8], index: usize) -> Result<u64> {
    let sum = root.digest().sum;
    if sum == 0 {
        return Err(Error::NothingToDraw);
    }
    let index = (index as u32).to_be_bytes();
    Ok(fields::draw(&[b"Assay snapshot draw", &root.to_bytes(), seed, &index], sum.into()))
}
