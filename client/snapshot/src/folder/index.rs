//! The indexes, which find one receipt without reading the others.
//!
//! A record is three big-endian numbers of eight bytes: a position, by which the records are sorted, and the
//! bytes and the lines before a receipt. `receipts.index` has the first position that each leaf of any weight
//! covers. `keys.index` has the [`position_of`] each key. An index is only a hint, so whoever follows it must
//! check that receipt.

use super::Bookmark;
use rayon::prelude::*;
use std::{
    fs::File,
    io::{self, BufWriter, Write},
    os::unix::fs::FileExt,
    path::Path,
};

type Record = [[u8; 8]; 3];

/// The first eight bytes of a key's SHA-256.
pub(super) fn position_of(key: &str) -> u64 {
    let hash = assay_sum_trie::Path::of(key.as_bytes()).0;
    u64::from_be_bytes(std::array::from_fn(|index| hash[index]))
}

/// An index being put together, from records in any order.
#[derive(Default)]
pub(super) struct IndexDraft(Vec<(u64, Bookmark)>);

impl IndexDraft {
    pub fn add(&mut self, position: u64, receipt: Bookmark) {
        self.0.push((position, receipt));
    }

    pub fn write(mut self, file: &File) -> io::Result<()> {
        self.0.par_sort_unstable_by_key(|(position, _)| *position);
        let mut file = BufWriter::with_capacity(1 << 20, file);
        for (position, Bookmark { bytes_before, lines_before }) in self.0 {
            let record: Record = [position, bytes_before, lines_before].map(u64::to_be_bytes);
            file.write_all(record.as_flattened())?;
        }
        file.flush()
    }
}

pub(crate) struct Index {
    file: File,
    pub(super) records: u64,
}

impl Index {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { records: file.metadata()?.len() / size_of::<Record>() as u64, file })
    }

    /// The receipt of the last record at or before `position`.
    pub fn find(&self, position: u64) -> io::Result<Bookmark> {
        Ok(self.record(self.search(position)?)?.1)
    }

    /// The last record at or before `position`, and any that follows it.
    pub(super) fn around(&self, position: u64) -> io::Result<Vec<(u64, Bookmark)>> {
        let first = self.search(position)?;
        (first..self.records).take(2).map(|number| self.record(number)).collect()
    }

    fn search(&self, position: u64) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.records);
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.record(middle)?.0 <= position {
                low = middle;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    fn record(&self, number: u64) -> io::Result<(u64, Bookmark)> {
        let mut record = Record::default();
        self.file.read_exact_at(record.as_flattened_mut(), number * size_of::<Record>() as u64)?;
        let [position, bytes_before, lines_before] = record.map(u64::from_be_bytes);
        Ok((position, Bookmark { bytes_before, lines_before }))
    }
}
