//! Finds the rows that a seed draws, and writes them as a sample's file.

use super::{DrawnRow, MAX_SAMPLE_LEN, check_count, position};
use crate::{
    error::{Error, Result},
    folder::{Bookmark, Folder, Receipts},
    json::{self, VERSION},
    receipt::Receipt,
};
use std::{
    collections::hash_map::{Entry, HashMap},
    io::{self, Write},
};

/// More than the bytes that a file has for each row besides its receipt.
const MAX_FRAME_LEN: u64 = 128;

/// The rows that a seed draws from a folder.
pub struct Draws {
    receipts: Receipts,
    rows: Vec<Draw>,
}

#[derive(Clone, Copy)]
struct Draw {
    position: u64,
    /// Where its receipt is.
    bookmark: Bookmark,
    /// The bytes of that receipt in a sample.
    len: u64,
}

impl Draws {
    /// Draws `count` rows, and checks their receipts. `on_receipt` is called for each receipt that has to be searched.
    ///
    /// A sample whose file would pass [`MAX_SAMPLE_LEN`] is rejected.
    pub fn find(
        folder: &Folder,
        seed: &[u8],
        count: usize,
        on_receipt: impl FnMut(),
    ) -> Result<Self> {
        check_count(count)?;
        let draw = |index| position(&folder.manifest().root, seed, index);
        let positions = (0..count).map(draw).collect::<Result<Vec<_>>>()?;
        let rows = match look_up(folder, &positions) {
            Some(rows) => rows,
            None => search(folder, &positions, on_receipt)?,
        };

        let file_len = rows.iter().map(|row| row.len + MAX_FRAME_LEN).sum();
        if file_len > MAX_SAMPLE_LEN {
            return Err(Error::TooManyDraws { file_len });
        }
        Ok(Self { receipts: folder.receipts()?, rows })
    }

    /// Writes the sample, with a line for each row.
    pub fn write(mut self, mut file: impl Write) -> io::Result<()> {
        write!(file, "{{\"version\":{VERSION},\"rows\":[")?;
        let mut separator = "";
        for Draw { position, bookmark, .. } in self.rows {
            let receipt = self.receipts.read_at(bookmark).map_err(io::Error::other)?;
            write!(file, "{separator}\n{}", json::to_ascii(&DrawnRow { position, receipt })?)?;
            separator = ",";
        }
        writeln!(file, "\n]}}")?;
        file.flush()
    }
}

/// Finds each position by the folder's index. Returns `None` if there is none, or if it does not fit the receipts.
fn look_up(folder: &Folder, positions: &[u64]) -> Option<Vec<Draw>> {
    let index = folder.index()?;
    let mut receipts = folder.receipts().ok()?;
    // A heavy row is drawn many times, and read once.
    let mut checked = HashMap::new();
    let draw = |&position: &u64| {
        let bookmark = index.find(position).ok()?;
        let (spans, len) = match checked.entry(bookmark) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let receipt = receipts.read_at(bookmark).ok()?;
                let len = checked_len(folder, &receipts, &receipt).ok()?;
                unknown.insert((Vec::from_iter(receipt.spans()), len))
            }
        };
        let is_covered = spans.iter().any(|span| span.contains(&position));
        is_covered.then_some(Draw { position, bookmark, len: *len })
    };
    positions.iter().map(draw).collect()
}

/// Finds each position by reading every receipt.
fn search(folder: &Folder, positions: &[u64], mut on_receipt: impl FnMut()) -> Result<Vec<Draw>> {
    let mut wanted: Vec<_> = positions.iter().copied().zip(0..).collect();
    wanted.sort_unstable();
    let draws_below = |bound| wanted.partition_point(|(position, _)| *position < bound);

    let mut receipts = folder.receipts()?;
    let mut rows = vec![None; positions.len()];
    loop {
        let bookmark = receipts.bookmark();
        let Some(receipt) = receipts.next().transpose()? else { break };
        on_receipt();
        let hits: Vec<_> = receipt
            .spans()
            .flat_map(|span| &wanted[draws_below(span.start)..draws_below(span.end)])
            .collect();
        if hits.is_empty() {
            continue;
        }
        let len = checked_len(folder, &receipts, &receipt)?;
        for &(position, index) in hits {
            rows[index] = Some(Draw { position, bookmark, len });
        }
    }
    let rows = rows.into_iter().collect::<Option<_>>();
    rows.ok_or_else(|| receipts.damaged("a row that was drawn is missing"))
}

/// Checks the `receipt` that was read last, and returns its bytes in a sample.
fn checked_len(folder: &Folder, receipts: &Receipts, receipt: &Receipt) -> Result<u64> {
    folder.manifest().check(receipt).map_err(|error| receipts.damaged_line(error))?;
    let text = json::to_ascii(receipt).map_err(|error| receipts.damaged_line(error))?;
    Ok(text.len() as u64)
}
