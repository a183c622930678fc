//! Finds the rows that a seed draws, and writes them as a sample's file.

use super::{DrawnRow, MAX_SAMPLE_LEN, check_count, position};
use crate::{
    error::{Error, Result},
    folder::{Bookmark, Folder, Receipts},
    json::{self, VERSION},
};
use std::io::{self, Write};

/// More than the bytes that a file has for each row besides its receipt.
const MAX_FRAME_LEN: u64 = 128;

/// The rows that a seed draws from a folder.
pub struct Draws {
    receipts: Receipts,
    /// Each draw's position, and where its receipt is.
    rows: Vec<(u64, Bookmark)>,
}

impl Draws {
    /// Draws `count` rows, and checks their receipts. `on_receipt` is called for each receipt that is read.
    ///
    /// A sample whose file would pass [`MAX_SAMPLE_LEN`] is rejected.
    pub fn find(
        folder: &Folder,
        seed: &[u8],
        count: usize,
        mut on_receipt: impl FnMut(),
    ) -> Result<Self> {
        check_count(count)?;
        let manifest = folder.manifest();
        let draw = |index| Ok((position(&manifest.root, seed, index)?, index));
        let mut wanted = (0..count).map(draw).collect::<Result<Vec<_>>>()?;
        wanted.sort_unstable();

        let mut receipts = folder.receipts()?;
        let mut rows = vec![None; count];
        let mut file_len = 0;
        loop {
            let bookmark = receipts.bookmark();
            let Some(receipt) = receipts.next().transpose()? else { break };
            on_receipt();
            let draws_below = |bound| wanted.partition_point(|(position, _)| *position < bound);
            let hits: Vec<_> = receipt
                .spans()
                .flat_map(|span| &wanted[draws_below(span.start)..draws_below(span.end)])
                .collect();
            if hits.is_empty() {
                continue;
            }
            manifest.check(&receipt).map_err(|error| receipts.damaged_line(error))?;
            let text = json::to_ascii(&receipt).map_err(|error| receipts.damaged_line(error))?;
            for &(position, index) in hits {
                rows[index] = Some((position, bookmark));
                file_len += text.len() as u64 + MAX_FRAME_LEN;
            }
        }

        let rows = rows.into_iter().collect::<Option<_>>();
        let rows = rows.ok_or_else(|| receipts.damaged("a row that was drawn is missing"))?;
        if file_len > MAX_SAMPLE_LEN {
            return Err(Error::TooManyDraws { file_len });
        }
        Ok(Self { receipts, rows })
    }

    /// Writes the sample, with a line for each row.
    pub fn write(mut self, mut file: impl Write) -> io::Result<()> {
        write!(file, "{{\"version\":{VERSION},\"rows\":[")?;
        let mut separator = "";
        for (position, bookmark) in self.rows {
            let receipt = self.receipts.read_at(bookmark).map_err(io::Error::other)?;
            write!(file, "{separator}\n{}", json::to_ascii(&DrawnRow { position, receipt })?)?;
            separator = ",";
        }
        writeln!(file, "\n]}}")?;
        file.flush()
    }
}
