//! Where the rows of a layer came from, in about 2.3 bytes a row. Pointers to their parents would take 4.
//!
//! A log has an entry for each source: a bucket of the layer before, or a block of leaves. An entry holds
//!
//! 1. the count of rows that the thread has written to each bucket so far, in two bytes;
//! 2. the target of each row that the source made, which is the bucket that the row went to;
//! 3. a bit for each of the source's own rows that has a [link](crate::matcher);
//! 4. the slot that each of those links to, in two bytes.
//!
//! Rows fill a bucket in the order in which they are made. So the counts tell which source made the row in
//! any slot, the targets its rank among that source's rows, and the links which pair had that rank.

use crate::{
    layer::Writer,
    matcher::{Links, Matcher},
    packing::slots_of,
    shape::{Position, Shape, position},
    tape::{Spill, Tape},
};
use std::io;

/// The bytes of an entry for each row of a layer, at most.
pub fn bytes_per_row(shape: Shape, layer: u32) -> f64 {
    // A row has a link unless it is the first with its key, and 1 - 1/e² of all keys occur.
    const LINKS: f64 = 1.0 / 8.0 + 2.0 * 0.568;
    let counts = counts_len(shape) as f64 / shape.mean_rows() as f64;
    counts + shape.bucket_number_len() as f64 + if layer == 0 { 0.0 } else { LINKS }
}

/// The bytes in the longest entry.
pub fn max_entry_len(shape: Shape) -> usize {
    let links_len = shape.slots / 8 + shape.slots * 2;
    counts_len(shape) + shape.most_pairs() * shape.bucket_number_len() + links_len
}

fn counts_len(shape: Shape) -> usize {
    shape.buckets() * size_of::<u16>()
}

struct Entry {
    source: usize,
    start: usize,
    targets_len: usize,
    masks_len: usize,
    slots_len: usize,
}

/// A row, and what it was made of: its two parents' positions, or twice its leaf's index.
#[derive(Clone, Copy)]
pub struct Origin {
    pub row: Position,
    pub parents: [u32; 2],
}

/// One thread's log of one layer.
pub struct Log<'a> {
    shape: Shape,
    layer: u32,
    entries: Vec<Entry>,
    tape: Tape<'a>,
}

impl<'a> Log<'a> {
    pub fn new(shape: Shape, layer: u32, spill: Option<&'a Spill<'a>>) -> Self {
        Self { shape, layer, entries: Vec::new(), tape: Tape::new(spill) }
    }

    /// Adds the entry of the next source, which it puts together in `bytes`. It is lost if memory has run out.
    pub fn append(
        &mut self,
        source: usize,
        targets: &[u16],
        links: Links<'_>,
        bytes: &mut Vec<u8>,
        writer: &mut Writer<'_, 'a>,
    ) -> io::Result<()> {
        bytes.clear();
        put_all(
            bytes,
            self.shape.buckets(),
            writer.counts().map(|count| (count as u16).to_le_bytes()),
        );
        match self.shape.bucket_number_len() {
            1 => put_all(bytes, targets.len(), targets.iter().map(|&target| [target as u8])),
            _ => put_all(bytes, targets.len(), targets.iter().map(|target| target.to_le_bytes())),
        }
        bytes.extend(links.masks);
        put_all(
            bytes,
            links.pairs.len(),
            links.pairs.iter().map(|&pair| slots_of(pair)[1].to_le_bytes()),
        );

        let start = self.tape.append(bytes, &mut writer.stock)?;
        self.entries.extend(start.map(|start| Entry {
            source,
            start,
            targets_len: targets.len() * self.shape.bucket_number_len(),
            masks_len: links.masks.len(),
            slots_len: links.pairs.len() * size_of::<u16>(),
        }));
        Ok(())
    }

    /// The origins of those `wanted` rows that this thread wrote. Its first row in each bucket is in `firsts`.
    pub fn find(
        &self,
        wanted: &[Position],
        firsts: &[Position],
        matcher: &mut Matcher,
        bytes: &mut Vec<u8>,
    ) -> io::Result<Vec<Origin>> {
        let counts_len = counts_len(self.shape);
        let mut filling = Filling::new(wanted, firsts);
        let mut origins = Vec::new();
        for entry in &self.entries {
            let counts = self.tape.read(entry.start, counts_len, bytes)?;
            let made = filling.advance(counts.as_chunks().0);
            if made.is_empty() {
                continue;
            }

            let len = entry.targets_len + entry.masks_len + entry.slots_len;
            let rest = self.tape.read(entry.start + counts_len, len, bytes)?;
            let (targets, links) = rest.split_at(entry.targets_len);
            let (masks, slots) = links.split_at(entry.masks_len);
            let rank = |made: &Made| match self.shape.bucket_number_len() {
                1 => nth_index(targets, made.bucket as u8, made.earlier),
                _ => nth_index(targets.as_chunks().0, made.bucket.to_le_bytes(), made.earlier),
            };
            let ranked: Vec<_> =
                made.iter().filter_map(|made| Some((rank(made)?, made.row))).collect();

            if self.layer > 0 {
                let count = ranked.iter().map(|(rank, _)| rank + 1).fold(0, usize::max);
                matcher.restore(masks, slots.as_chunks().0, count);
            }
            let parents = |rank: usize| match self.layer {
                0 => [(entry.source * self.shape.mean_rows() + rank) as u32; 2],
                _ => slots_of(matcher.pairs()[rank]).map(|slot| position(entry.source, slot)),
            };
            origins
                .extend(ranked.iter().map(|&(rank, row)| Origin { row, parents: parents(rank) }));
        }
        Ok(origins)
    }
}

/// Appends `count` numbers. Filling room that is there already lets the compiler use vectors.
fn put_all<const LEN: usize>(
    bytes: &mut Vec<u8>,
    count: usize,
    numbers: impl Iterator<Item = [u8; LEN]>,
) {
    let start = bytes.len();
    bytes.resize(start + count * LEN, 0);
    for (room, number) in bytes[start..].as_chunks_mut().0.iter_mut().zip(numbers) {
        *room = number;
    }
}

/// The index of the `target` that has `earlier` others before it.
fn nth_index<T: Copy + Eq>(targets: &[T], target: T, mut earlier: usize) -> Option<usize> {
    const BLOCK_LEN: usize = 128;
    let mut start = 0;
    for block in targets.as_chunks::<BLOCK_LEN>().0 {
        let count: u8 = block.iter().map(|&other| u8::from(other == target)).sum();
        let Some(left) = earlier.checked_sub(count.into()) else { break };
        earlier = left;
        start += BLOCK_LEN;
    }
    (start..targets.len()).filter(|&index| targets[index] == target).nth(earlier)
}

/// A wanted row that a source made, after `earlier` others for the same bucket.
struct Made {
    row: Position,
    bucket: u16,
    earlier: usize,
}

/// Follows the buckets as one thread filled them, and watches for the wanted rows.
struct Filling<'w> {
    /// In order.
    wanted: &'w [Position],
    firsts: &'w [Position],
    /// For each bucket, its next row, and the first wanted row from there on.
    buckets: Vec<(Position, Position)>,
}

impl<'w> Filling<'w> {
    fn new(wanted: &'w [Position], firsts: &'w [Position]) -> Self {
        let buckets = firsts.iter().map(|&first| (first, first_from(wanted, first))).collect();
        Self { wanted, firsts, buckets }
    }

    /// Moves on to the `counts` after the next source, and returns the wanted rows that it made.
    fn advance(&mut self, counts: &[[u8; 2]]) -> Vec<Made> {
        let mut made = Vec::new();
        let ends = self
            .firsts
            .iter()
            .zip(counts)
            .map(|(first, &count)| first + u32::from(u16::from_le_bytes(count)));
        for ((bucket, end), (next, row)) in (0..).zip(ends).zip(&mut self.buckets) {
            while *row < end {
                made.push(Made { row: *row, bucket, earlier: row.saturating_sub(*next) as usize });
                *row = first_from(self.wanted, *row + 1);
            }
            *next = end;
        }
        made
    }
}

fn first_from(sorted: &[Position], least: Position) -> Position {
    let index = sorted.partition_point(|&position| position < least);
    sorted.get(index).copied().unwrap_or(Position::MAX)
}
