//! Reads `receipts.jsonl`, one line at a time.

use crate::{
    error::{Error, Result},
    json,
    receipt::{MAX_RECEIPT_LEN, Receipt},
};
use rayon::prelude::*;
use std::{
    fmt::Display,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::PathBuf,
};

/// A few receipts, so that reading one at random costs little more than its own bytes.
const BUFFER_LEN: usize = 16 << 10;
/// The bytes of lines that the threads share at a time.
const ROUND_LEN: u64 = 2 << 20;

/// The receipts of a folder. Nothing in them is checked yet.
pub struct Receipts {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    next: Bookmark,
}

/// An offset between two lines.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bookmark {
    pub(super) bytes_before: u64,
    pub(super) lines_before: u64,
}

impl Bookmark {
    pub(super) fn pass_line(&mut self, len: u64) {
        self.bytes_before += len;
        // A damaged index can hold any number.
        self.lines_before = self.lines_before.saturating_add(1);
    }
}

impl Receipts {
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let file = File::open(&path).map_err(|error| Error::damaged(&path, error))?;
        let file = BufReader::with_capacity(BUFFER_LEN, file);
        Ok(Self { path, file, line: Vec::new(), next: Bookmark::default() })
    }

    /// The offset of the receipt that comes next.
    pub(crate) fn bookmark(&self) -> Bookmark {
        self.next
    }

    /// Reads the receipt at `bookmark` again.
    pub(crate) fn read_at(&mut self, bookmark: Bookmark) -> Result<Receipt> {
        let start = SeekFrom::Start(bookmark.bytes_before);
        self.file.seek(start).map_err(|error| self.damaged(error))?;
        self.next = bookmark;
        self.read()?.ok_or_else(|| self.damaged("it was cut short while it was read"))
    }

    pub(crate) fn damaged(&self, cause: impl Display) -> Error {
        Error::damaged(&self.path, cause)
    }

    /// Blames the line that was read last.
    pub(crate) fn damaged_line(&self, cause: impl Display) -> Error {
        self.damaged_at(self.next.lines_before, cause)
    }

    fn damaged_at(&self, line: u64, cause: impl Display) -> Error {
        self.damaged(format!("line {line}: {cause}"))
    }

    /// Has all cores `inspect` the receipts that are left, and passes the results to `take` in the file's order.
    pub(super) fn inspect_each<T: Send>(
        &mut self,
        inspect: impl Fn(Receipt) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<(), &'static str>,
    ) -> Result<()> {
        loop {
            let lines = self.read_round()?;
            if lines.is_empty() {
                return Ok(());
            }
            let results: Vec<_> = lines.par_iter().map(|(_, line)| inspect(parse(line)?)).collect();
            for ((number, _), result) in lines.iter().zip(results) {
                let result = result.map_err(|error| self.damaged_at(*number, error))?;
                take(result).map_err(|cause| self.damaged_at(*number, cause))?;
            }
        }
    }

    /// Some more lines, each with its number.
    fn read_round(&mut self) -> Result<Vec<(u64, Vec<u8>)>> {
        let end = self.next.bytes_before + ROUND_LEN;
        let mut lines = Vec::new();
        while self.next.bytes_before < end && self.read_filled_line()? {
            lines.push((self.next.lines_before, self.line.clone()));
        }
        Ok(lines)
    }

    fn read(&mut self) -> Result<Option<Receipt>> {
        if !self.read_filled_line()? {
            return Ok(None);
        }
        parse(&self.line).map(Some).map_err(|error| self.damaged_line(error))
    }

    /// Returns whether there was another line that is not blank.
    fn read_filled_line(&mut self) -> Result<bool> {
        while self.read_line()? {
            if !self.line.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether there was another line.
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        let read = self.file.by_ref().take(MAX_RECEIPT_LEN + 1).read_until(b'\n', &mut self.line);
        let len = read.map_err(|error| self.damaged(error))? as u64;
        self.next.pass_line(len);
        if len > MAX_RECEIPT_LEN {
            return Err(self.damaged_line(Error::ReceiptTooLarge));
        }
        Ok(len > 0)
    }
}

fn parse(line: &[u8]) -> Result<Receipt> {
    serde_json::from_slice(line).map_err(|error| json::malformed("receipt", error))
}

impl Iterator for Receipts {
    type Item = Result<Receipt>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
