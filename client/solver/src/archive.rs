//! The tags of layers that have been paired, in memory or in the spill file.

use crate::{
    pool::{CHUNK_LEN, Chunk, Stock},
    shape::{Position, Shape, bucket_and_slot},
};
use std::{fs::File, io, os::unix::fs::FileExt};

/// The bytes that the spill file allows a tag. What tags leave unused stays a hole.
const SPILLED_TAG_LEN: usize = 16;

/// The tags of consecutive buckets of one layer, end to end. Each thread writes its own.
pub struct Tape<'a> {
    first_bucket: usize,
    tag_len: usize,
    /// Where each bucket starts, and where the last one ends.
    bounds: Vec<u32>,
    medium: Medium<'a>,
}

enum Medium<'a> {
    Memory(Vec<Chunk<'a>>),
    File { file: &'a File, start: u64 },
}

impl<'a> Tape<'a> {
    pub fn new(
        shape: Shape,
        layer: u32,
        first_bucket: usize,
        tag_len: usize,
        spill: Option<&'a File>,
    ) -> Self {
        let buckets_before = layer as usize * shape.buckets() + first_bucket;
        let start = (buckets_before * shape.slots) as u64 * SPILLED_TAG_LEN as u64;
        let medium = spill.map_or(Medium::Memory(Vec::new()), |file| Medium::File { file, start });
        Self { first_bucket, tag_len, bounds: vec![0], medium }
    }

    /// Adds the next bucket's tags. `stock` has just had that bucket's chunks back, so it has enough.
    pub fn append(&mut self, mut tags: &[u8], stock: &mut Stock<'_, 'a>) -> io::Result<()> {
        let mut end = self.bounds[self.bounds.len() - 1] as usize;
        self.bounds.push((end + tags.len()) as u32);
        let chunks = match &mut self.medium {
            Medium::File { file, start } => return file.write_all_at(tags, *start + end as u64),
            Medium::Memory(chunks) => chunks,
        };
        while !tags.is_empty() {
            if end.is_multiple_of(CHUNK_LEN) {
                chunks.push(stock.take().expect("tags are shorter than the rows that held them"));
            }
            let room = &mut chunks[end / CHUNK_LEN][end % CHUNK_LEN..];
            let (part, rest) = tags.split_at(room.len().min(tags.len()));
            room[..part.len()].copy_from_slice(part);
            (tags, end) = (rest, end + part.len());
        }
        Ok(())
    }

    /// The tag at `position`, if this tape holds it.
    pub fn read(&self, position: Position) -> io::Result<Option<Vec<u8>>> {
        let (bucket, slot) = bucket_and_slot(position);
        let bounds =
            bucket.checked_sub(self.first_bucket).and_then(|at| self.bounds.get(at..at + 2));
        let Some(&[start, end]) = bounds else { return Ok(None) };
        let first = start as usize + slot * self.tag_len;
        if first >= end as usize {
            return Ok(None);
        }
        let mut tag = vec![0; self.tag_len];
        match &self.medium {
            Medium::File { file, start } => file.read_exact_at(&mut tag, start + first as u64)?,
            Medium::Memory(chunks) => (first..)
                .zip(&mut tag)
                .for_each(|(at, byte)| *byte = chunks[at / CHUNK_LEN][at % CHUNK_LEN]),
        }
        Ok(Some(tag))
    }
}
