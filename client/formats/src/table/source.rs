//! A table's text, with a sample of its start.

use crate::{
    error::{Result, TableFault},
    text,
};
use std::io::{self, Cursor, Read};

/// The header must lie within so many bytes.
const SAMPLE_LEN: u64 = 64 << 10;

pub struct Source<R> {
    /// The byte that ends each line.
    pub line_end: u8,
    pub sample: Vec<u8>,
    rest: R,
}

pub fn open(mut file: impl Read) -> Result<Source<impl Read>> {
    let start = take(&mut file, 4)?;
    match start[..] {
        [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] => return Err(TableFault::Workbook.into()),
        [0x1f, 0x8b, ..] => return Err(TableFault::Compressed.into()),
        _ => {}
    }
    let mut rest = text::reader(Cursor::new(start).chain(file));
    let sample = take(&mut rest, SAMPLE_LEN)?;
    let has_only_returns = sample.contains(&b'\r') && !sample.contains(&b'\n');
    let line_end = if has_only_returns { b'\r' } else { b'\n' };
    Ok(Source { line_end, sample, rest })
}

impl<R: Read> Source<R> {
    /// Makes the sample longer by up to `len` bytes.
    pub fn extend_sample(&mut self, len: usize) -> io::Result<()> {
        self.sample.extend(take(&mut self.rest, len as u64)?);
        Ok(())
    }

    /// All of the text, as UTF-8.
    pub fn into_reader(self) -> impl Read {
        Cursor::new(self.sample).chain(self.rest)
    }
}

fn take(reader: impl Read, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(len).read_to_end(&mut bytes)?;
    Ok(bytes)
}
