//! Rows on their way from one round to the next.
//!
//! The writer first finds where each row of a batch goes, and then copies them all. Apart, these loops
//! run twice as fast as together. Its addresses overlap, so they are pointers and not references.
#![allow(unsafe_code)]

use crate::{
    pool::{CHUNK_LEN, Chunk, Stock, rows_per_chunk},
    prefetch::{LINE_LEN, prefetch},
    rows::{BATCH, Batch, Layout, REACH},
    shape::Shape,
};
use crunchy::unroll;
use std::ptr::{self, NonNull};

/// The rows that one thread wrote to one bucket.
#[derive(Default)]
pub struct Pile<'a> {
    pub chunks: Vec<Chunk<'a>>,
    pub rows: usize,
}

/// Where a bucket's next row goes. Unless it is at its end, [`REACH`] bytes from there lie in a chunk of the writer's.
///
/// The cursors of all buckets should fit the first cache, so only the low bits of the end's address are kept.
#[derive(Clone, Copy)]
struct Cursor {
    next: *mut u8,
    end: u32,
    row_len: u32,
}

impl Cursor {
    #[inline(always)]
    fn unused_len(self) -> u32 {
        self.end.wrapping_sub(self.next.addr() as u32)
    }
}

#[derive(Clone, Default)]
struct OpenPile {
    /// Each was a [`Chunk`], which the writer has taken from its stock.
    chunks: Vec<NonNull<[u8; CHUNK_LEN]>>,
    /// The rows that those hold when they are full.
    room: usize,
    /// Once memory has run out, all later rows are dropped, so that none gets another's slot.
    is_closed: bool,
}

/// One thread's part of a layer, while it is written.
pub struct Writer<'p, 'a> {
    pub stock: Stock<'p, 'a>,
    /// One for each bucket, and a last one for the unused rows of a batch.
    cursors: Vec<Cursor>,
    piles: Vec<OpenPile>,
    /// Takes the rows that are dropped.
    sink: Vec<u8>,
}

impl<'p, 'a> Writer<'p, 'a> {
    pub fn new(shape: Shape, layout: Layout, stock: Stock<'p, 'a>) -> Self {
        let cursor = |bucket| {
            let row_len = layout.stored_len(bucket) as u32;
            Cursor { next: ptr::null_mut(), end: 0, row_len }
        };
        let cursors = (0..=shape.buckets()).map(cursor).collect();
        let mut piles = vec![OpenPile::default(); shape.buckets()];
        piles.push(OpenPile { is_closed: true, ..OpenPile::default() });
        Self { stock, cursors, piles, sink: vec![0; CHUNK_LEN] }
    }

    /// Adds the first `len` of `rows` to their `buckets`. No row may be longer than `WIDTH`.
    #[inline(always)]
    pub fn write<const WIDTH: usize>(
        &mut self,
        rows: &Batch,
        buckets: &mut [u16; BATCH],
        len: usize,
    ) {
        const { assert!(WIDTH <= REACH) };
        if len < BATCH {
            buckets[len..].fill(self.cursors.len() as u16 - 1);
        }
        let addresses = self.reserve(buckets);
        unroll! {
            for at in 0..32 {
                // SAFETY: each address has `REACH` bytes of a chunk that only this writer holds, or of its sink.
                unsafe { addresses[at].copy_from_nonoverlapping(rows[at].as_ptr(), WIDTH) };
            }
        }
    }

    #[inline(never)]
    fn reserve(&mut self, buckets: &[u16; BATCH]) -> [*mut u8; BATCH] {
        let Self { stock, cursors, piles, sink } = self;
        let cursors = &mut cursors[..];
        let mut addresses = [ptr::null_mut(); BATCH];
        unroll! {
            for at in 0..32 {
                let bucket = usize::from(buckets[at]);
                let cursor = &mut cursors[bucket];
                let address = match cursor.unused_len() {
                    0 => renew(cursor, piles, bucket, stock, sink),
                    _ => cursor.next,
                };
                cursor.next = address.wrapping_add(cursor.row_len as usize);
                addresses[at] = address;
                // Far more buckets are written at once than the processor's prefetcher follows.
                prefetch(address.wrapping_add(LINE_LEN));
            }
        }
        addresses
    }

    /// The rows in each bucket so far.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        let count = |(pile, cursor): (&OpenPile, &Cursor)| {
            let unused_len = if pile.is_closed { 0 } else { cursor.unused_len() };
            pile.room - (unused_len / cursor.row_len) as usize
        };
        self.piles.iter().zip(&self.cursors).take(self.piles.len() - 1).map(count)
    }

    pub fn finish(self) -> Vec<Pile<'a>> {
        let close = |(rows, pile): (usize, &OpenPile)| {
            // SAFETY: each pointer was a `Chunk<'a>`, and the writer ends here with its cursors.
            let chunks = pile.chunks.iter().map(|chunk| unsafe { &mut *chunk.as_ptr() });
            Pile { chunks: chunks.collect(), rows }
        };
        self.counts().zip(&self.piles).map(close).collect()
    }
}

/// Moves `cursor` to an empty chunk, and returns that chunk's start.
#[cold]
#[inline(never)]
fn renew(
    cursor: &mut Cursor,
    piles: &mut [OpenPile],
    bucket: usize,
    stock: &mut Stock<'_, '_>,
    sink: &mut Vec<u8>,
) -> *mut u8 {
    let pile = &mut piles[bucket];
    let chunk = if pile.is_closed { None } else { stock.take().map(NonNull::from) };
    pile.is_closed = chunk.is_none();
    let row_len = cursor.row_len as usize;
    let rows = rows_per_chunk(row_len);
    if let Some(chunk) = chunk {
        pile.chunks.push(chunk);
        pile.room += rows;
    }
    let start = chunk.map_or_else(|| sink.as_mut_ptr(), |chunk| chunk.as_ptr().cast());
    cursor.end = start.wrapping_add(rows * row_len).addr() as u32;
    start
}
