//! One bucket, gathered into the cache.

use crate::{
    layer::Pile,
    pool::{Stock, rows_per_chunk},
    rows::{BATCH, Cutter, LISTING_LAYERS, Layout, MAX_ROW_LEN, REACH, bytes_at, index_at, put},
    shape::Shape,
    table::Table,
};
use assay_cpu::Cpu;
use assay_equihash::{Leaf, LeafHasher};
use std::io;

const ROOM: usize = (MAX_ROW_LEN << u16::BITS) + REACH;
const MAX_LISTED_LEAVES: usize = 1 << (LISTING_LAYERS - 1);

/// The rows of a bucket, side by side.
pub struct Bucket {
    shape: Shape,
    bytes: Table<u8, ROOM>,
    /// The stored rows of a bucket that lists its leaves.
    lists: Vec<u8>,
}

/// A view of a gathered bucket.
#[derive(Clone, Copy)]
pub struct Rows<'b> {
    pub layout: Layout,
    pub len: usize,
    bytes: &'b [u8; ROOM],
}

impl<'b> Rows<'b> {
    /// The row in `slot`, and whatever follows it.
    #[inline(always)]
    pub fn get(self, slot: u16) -> &'b [u8; REACH] {
        let start = usize::from(slot) * self.layout.row_len();
        self.bytes[start..].first_chunk().expect("there is room for every slot")
    }
}

impl Bucket {
    pub fn new(shape: Shape) -> io::Result<Self> {
        Ok(Self { shape, bytes: Table::zeroed()?, lists: vec![0; Self::lists_len(shape)] })
    }

    /// The bytes that one takes.
    pub fn memory(shape: Shape) -> usize {
        shape.slots * MAX_ROW_LEN + Self::lists_len(shape)
    }

    fn lists_len(shape: Shape) -> usize {
        shape.slots * MAX_LISTED_LEAVES * shape.index_len() + REACH
    }

    /// Takes the rows of bucket `number` from `piles`, in order, and frees their chunks.
    pub fn gather<'a>(
        &mut self,
        number: usize,
        layout: Layout,
        piles: impl Iterator<Item = Pile<'a>>,
        stock: &mut Stock<'_, 'a>,
        hasher: &LeafHasher,
    ) -> Rows<'_> {
        let is_listed = layout.listing.includes(number);
        let buffer = if is_listed { &mut self.lists[..] } else { &mut self.bytes[..] };
        let row_len = layout.stored_len(number);
        let mut len = 0;
        for pile in piles {
            let end = self.shape.slots.min(len + pile.rows);
            for chunk in pile.chunks {
                let rows = rows_per_chunk(row_len).min(end - len);
                buffer[len * row_len..][..rows * row_len].copy_from_slice(&chunk[..rows * row_len]);
                len += rows;
                stock.give(chunk);
            }
        }
        if is_listed {
            self.rehash(layout, len, hasher);
        }
        Rows { layout, len, bytes: &self.bytes }
    }

    /// Turns `len` lists of leaves into rows.
    fn rehash(&mut self, layout: Layout, len: usize, hasher: &LeafHasher) {
        let cpu = Cpu::current();
        let index_len = self.shape.index_len();
        let leaves_per_row = layout.listing.row_len / index_len;
        let indices = &mut [0; MAX_LISTED_LEAVES * BATCH][..leaves_per_row * BATCH];
        let leaves = &mut [Leaf::default(); MAX_LISTED_LEAVES * BATCH][..leaves_per_row * BATCH];
        let mut cutter = Cutter::new();
        let bytes = &mut *self.bytes;

        for first in (0..len).step_by(BATCH) {
            for (index, at) in indices.iter_mut().zip(first * leaves_per_row..len * leaves_per_row)
            {
                *index = index_at(&self.lists, at * index_len, index_len);
            }
            hasher.hash(cpu, indices, leaves);
            let sum =
                |leaves: &[Leaf]| leaves.iter().fold(Leaf::default(), |sum, &leaf| sum ^ leaf);
            let rows = cutter.cut(layout, leaves.chunks(leaves_per_row).map(sum));

            for (slot, row) in (first..len).zip(rows) {
                let start = slot * layout.row_len();
                put(bytes, start, *row);
                // The next row overwrites as much of this as is no tag.
                put::<8>(
                    bytes,
                    start + layout.hash_len(),
                    bytes_at(&self.lists, slot * layout.listing.row_len),
                );
            }
        }
    }
}
