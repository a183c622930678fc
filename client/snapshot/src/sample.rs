//! Rows drawn in proportion to their weight, for an auditor.

use crate::{
    error::{Error, Result},
    fields,
    folder::Folder,
    heading::Heading,
    json::{self, Version},
    receipt::Receipt,
};
use assay_sum_trie::Root;
use serde::{Deserialize, Serialize};

/// The most rows in a sample.
pub const MAX_SAMPLE_ROWS: usize = 10_000;
/// The most bytes in a sample's file.
pub const MAX_SAMPLE_LEN: u64 = 1 << 30;

/// The rows that a seed draws. A heavy row may come more than once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    #[serde(skip_deserializing)]
    version: Version,
    /// The rows, in the order of their draws.
    pub rows: Vec<DrawnRow>,
}

/// One draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawnRow {
    /// With all weights laid end to end from the left, one of the row's leaves covers this position.
    #[serde(with = "json::weight")]
    pub position: u64,
    /// The row and its proofs.
    pub receipt: Receipt,
}

impl Sample {
    /// Draws `count` rows from the receipts in `folder`. `on_receipt` is called for each that is read.
    pub fn draw(
        folder: &Folder,
        seed: &[u8],
        count: usize,
        mut on_receipt: impl FnMut(),
    ) -> Result<Self> {
        let root = folder.manifest().root;
        let mut wanted: Vec<_> = positions(&root, seed, count)?.into_iter().zip(0..).collect();
        wanted.sort_unstable();
        let mut rows = vec![None; count];
        for receipt in folder.receipts()? {
            let receipt = receipt?;
            on_receipt();
            for span in receipt.spans() {
                let first = wanted.partition_point(|(position, _)| *position < span.start);
                let covered =
                    wanted[first..].iter().take_while(|(position, _)| *position < span.end);
                for &(position, index) in covered {
                    rows[index] = Some(DrawnRow { position, receipt: receipt.clone() });
                }
            }
        }

        let rows = rows.into_iter().collect::<Option<_>>();
        let rows =
            rows.ok_or_else(|| folder.damaged_receipts("a row that was drawn is missing"))?;
        let sample = Self { version: Version, rows };
        sample.check(&root, seed, count).map_err(|error| folder.damaged_receipts(error))?;
        Ok(sample)
    }

    /// Reads the contents of a file.
    pub fn parse(contents: &[u8]) -> Result<Self> {
        json::parse("sample", contents)
    }

    /// Checks that these are the `count` rows that `seed` draws under `root`, and gives the heading that all have.
    pub fn check(&self, root: &Root, seed: &[u8], count: usize) -> Result<Heading> {
        let positions = positions(root, seed, count)?;
        if self.rows.len() != count {
            return Err(Error::OtherCount { found: self.rows.len(), expected: count });
        }
        let heading = self.rows[0].receipt.heading();
        for (number, (row, position)) in (1..).zip(self.rows.iter().zip(positions)) {
            let checked = row.check(root, position, &heading);
            checked.map_err(|cause| Error::InSample { number, cause: cause.into() })?;
        }
        Ok(heading)
    }
}

impl DrawnRow {
    fn check(&self, root: &Root, position: u64, heading: &Heading) -> Result<()> {
        self.receipt.check(root)?;
        self.receipt.heading().check_against(heading)?;
        let is_covered = self.receipt.spans().any(|span| span.contains(&position));
        (is_covered && self.position == position).then_some(()).ok_or(Error::NotDrawn)
    }
}

fn positions(root: &Root, seed: &[u8], count: usize) -> Result<Vec<u64>> {
    Error::check_range("the rows of a sample", count, 1, MAX_SAMPLE_ROWS)?;
    let sum = root.digest().sum;
    if sum == 0 {
        return Err(Error::NothingToDraw);
    }
    let position = |number: u32| {
        let fields: [&[u8]; 4] =
            [b"Assay snapshot draw", &root.to_bytes(), seed, &number.to_be_bytes()];
        fields::draw(&fields, sum.into())
    };
    Ok((0..count as u32).map(position).collect())
}
