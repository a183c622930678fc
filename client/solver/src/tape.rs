//! Bytes that are written once, in order, to chunks or to the spill file.

use crate::pool::{CHUNK_LEN, Chunk, Stock};
use std::{
    fs::File,
    io::{self, Read, Write},
    os::unix::fs::FileExt,
    sync::atomic::{AtomicUsize, Ordering},
};

/// The spill file, as all threads append to it in one pass.
pub struct Spill<'a> {
    file: &'a File,
    len: AtomicUsize,
}

impl<'a> Spill<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, len: AtomicUsize::new(0) }
    }
}

pub enum Tape<'a> {
    Memory { chunks: Vec<Chunk<'a>>, len: usize },
    File(&'a Spill<'a>),
}

impl<'a> Tape<'a> {
    pub fn new(spill: Option<&'a Spill<'a>>) -> Self {
        spill.map_or(Self::Memory { chunks: Vec::new(), len: 0 }, Self::File)
    }

    /// Returns where `bytes` start, or `None` if memory has run out.
    pub fn append(
        &mut self,
        mut bytes: &[u8],
        stock: &mut Stock<'_, 'a>,
    ) -> io::Result<Option<usize>> {
        match self {
            Self::File(spill) => {
                let start = spill.len.fetch_add(bytes.len(), Ordering::Relaxed);
                spill.file.write_all_at(bytes, start as u64)?;
                Ok(Some(start))
            }
            Self::Memory { chunks, len } => {
                let start = *len;
                while !bytes.is_empty() {
                    if *len == chunks.len() * CHUNK_LEN {
                        let Some(chunk) = stock.take() else { return Ok(None) };
                        chunks.push(chunk);
                    }
                    *len += bytes.read(&mut chunks[*len / CHUNK_LEN][*len % CHUNK_LEN..])?;
                }
                Ok(Some(start))
            }
        }
    }

    /// Reads `len` bytes from `start` on, into `buffer`.
    pub fn read<'b>(
        &self,
        mut start: usize,
        len: usize,
        buffer: &'b mut Vec<u8>,
    ) -> io::Result<&'b [u8]> {
        buffer.resize(len, 0);
        match self {
            Self::File(spill) => spill.file.read_exact_at(buffer, start as u64)?,
            Self::Memory { chunks, .. } => {
                let mut unread = &mut buffer[..];
                while !unread.is_empty() {
                    start += unread.write(&chunks[start / CHUNK_LEN][start % CHUNK_LEN..])?;
                }
            }
        }
        Ok(buffer)
    }
}
