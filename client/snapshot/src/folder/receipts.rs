//! Reads `receipts.jsonl`, one line at a time.

use crate::{
    error::{Error, Result},
    json,
    receipt::{MAX_RECEIPT_LEN, Receipt},
};
use std::{
    fmt::Display,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::PathBuf,
};

const BUFFER_LEN: usize = 1 << 16;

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
        self.damaged(format!("line {}: {cause}", self.next.lines_before))
    }

    fn read(&mut self) -> Result<Option<Receipt>> {
        while self.read_line()? {
            if !self.line.trim_ascii().is_empty() {
                let receipt = serde_json::from_slice(&self.line).map(Some);
                return receipt
                    .map_err(|error| self.damaged_line(json::malformed("receipt", error)));
            }
        }
        Ok(None)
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

impl Iterator for Receipts {
    type Item = Result<Receipt>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
