//! One bucket, gathered into the cache and paired.

use crate::{
    layer::Pile,
    pool::Stock,
    rows::{Layout, REACH, Row, bytes_at, number, put, put_hash},
    shape::{Pair, Shape},
};
use assay_cpu::Cpu;
use assay_equihash::{Leaf, LeafHasher};

/// Ends a list of slots.
const NO_SLOT: u16 = u16::MAX;

/// The longest row, and the longest tag, with the bytes that a wide write spoils.
const MAX_ROW_LEN: usize = 40;
const MAX_TAG_LEN: usize = 16;

/// A bucket gives as many pairs as it has rows, on average. Those past this many a slot are dropped.
const PAIRS_PER_SLOT: usize = 2;

/// The bytes in a [`Bucket`] and a [`Matcher`].
pub fn scratch_len(shape: Shape) -> usize {
    let matching = 2 * size_of::<u16>() + PAIRS_PER_SLOT * size_of::<Pair>();
    shape.slots * (2 * MAX_ROW_LEN + matching)
}

/// The rows of a bucket, side by side.
pub struct Bucket {
    pub layout: Layout,
    len: usize,
    slots: usize,
    bytes: Vec<u8>,
    /// For tags on their way out, and rows that are hashed again.
    spare: Vec<u8>,
}

impl Bucket {
    pub fn new(shape: Shape, layout: Layout) -> Self {
        let buffer = || vec![0; shape.slots * MAX_ROW_LEN + REACH];
        Self { layout, len: 0, slots: shape.slots, bytes: buffer(), spare: buffer() }
    }

    /// Takes the rows of `piles` in order, and frees their chunks.
    pub fn gather<'s, 'a: 's>(
        &mut self,
        layout: Layout,
        piles: impl Iterator<Item = &'s mut Pile<'a>>,
        stock: &mut Stock<'_, 'a>,
    ) {
        let room = self.slots * layout.row_len();
        let mut filled = 0;
        for pile in piles {
            pile.drain(layout, |chunk, used| {
                let taken = used.min(room - filled);
                self.bytes[filled..][..taken].copy_from_slice(&chunk[..taken]);
                filled += taken;
                stock.give(chunk);
            });
        }
        (self.layout, self.len) = (layout, filled / layout.row_len());
    }

    /// Returns the row in a slot.
    #[inline(always)]
    pub fn rows<'s>(&'s self) -> impl Fn(u16) -> &'s Row + Copy {
        let bytes = &self.bytes[..];
        let row_len = self.layout.row_len();
        move |slot| bytes_at(bytes, usize::from(slot) * row_len)
    }

    /// The tags alone, in the order of their slots.
    pub fn tags(&mut self) -> &[u8] {
        match self.layout.tag_len {
            ..=4 => self.copy_tags::<4>(),
            _ => self.copy_tags::<MAX_TAG_LEN>(),
        }
        &self.spare[..self.len * self.layout.tag_len]
    }

    fn copy_tags<const WIDTH: usize>(&mut self) {
        let row_len = self.layout.row_len();
        // Tags fit `WIDTH` and slots a `u16`. Saying so spares the loop its checks.
        let tag_len = self.layout.tag_len.min(WIDTH);
        let tags = &self.bytes[self.layout.hash_len()..];
        let spare = &mut self.spare[..];
        for slot in 0..usize::from(self.len as u16) {
            put(spare, slot * tag_len, bytes_at::<WIDTH>(tags, slot * row_len));
        }
    }

    /// Turns rows that list their leaves into rows with the hash that `wide` asks for.
    pub fn rehash(&mut self, shape: Shape, hasher: &LeafHasher, wide: Layout) {
        const BATCH: usize = 128;
        let narrow = self.layout;
        let cpu = Cpu::current();
        let leaves_per_row = narrow.tag_len / shape.index_len();
        let mut indices = [0; BATCH];
        let mut leaves = [Leaf::default(); BATCH];

        for first in (0..self.len).step_by(BATCH / leaves_per_row) {
            let slots = first..self.len.min(first + BATCH / leaves_per_row);
            let rows = self.bytes[first * narrow.row_len()..].chunks(narrow.row_len());
            for (row, indices) in rows.take(slots.len()).zip(indices.chunks_mut(leaves_per_row)) {
                let listed = row[narrow.hash_len()..].chunks(shape.index_len());
                indices
                    .iter_mut()
                    .zip(listed)
                    .for_each(|(index, bytes)| *index = number(bytes) as u32);
            }
            hasher.hash(cpu, &indices, &mut leaves);
            for (slot, leaves) in slots.zip(leaves.chunks(leaves_per_row)) {
                let row = self.spare[slot * wide.hash_len()..].first_chunk_mut();
                let hash = leaves.iter().fold(Leaf::default(), |sum, &leaf| sum ^ leaf);
                put_hash(row.expect("there is room for every slot"), hash, wide);
            }
        }
        std::mem::swap(&mut self.bytes, &mut self.spare);
        self.layout = Layout { tag_len: 0, ..wide };
    }
}

/// Finds the rows of a bucket that share their key.
pub struct Matcher {
    key_bits: u32,
    /// By key, the latest slot with it.
    latest: Vec<u16>,
    /// By slot, the one before it with the same key.
    previous: Vec<u16>,
    pairs: Vec<Pair>,
}

impl Matcher {
    pub fn new(shape: Shape) -> Self {
        Self {
            key_bits: shape.key_bits,
            latest: vec![NO_SLOT; 1 << shape.key_bits],
            previous: vec![NO_SLOT; shape.slots],
            pairs: vec![Pair::default(); shape.slots * PAIRS_PER_SLOT],
        }
    }

    /// Every pair, found without a branch that depends on the rows: a pair is always written, and
    /// counted only if it is one.
    pub fn pairs(&mut self, bucket: &Bucket) -> &[Pair] {
        let latest = &mut self.latest[..];
        let previous = &mut self.previous[..bucket.len];
        let pairs = &mut self.pairs[..];
        let key = bucket.layout.field(0, self.key_bits);
        let row = bucket.rows();
        latest.fill(NO_SLOT);

        let mut count = 0;
        for (slot, previous) in (0..).zip(previous.iter_mut()) {
            let earlier = std::mem::replace(&mut latest[key.of(row(slot))], slot);
            *previous = earlier;
            pairs[count] = Pair::new(slot, earlier);
            count += usize::from(earlier != NO_SLOT);
        }
        // Each pair leads to one more, while its earlier row has a predecessor too.
        let mut followed = 0;
        while followed < count && count < pairs.len() {
            let [later, earlier] = pairs[followed].slots();
            let earlier_still = previous[usize::from(earlier)];
            pairs[count] = Pair::new(later, earlier_still);
            count += usize::from(earlier_still != NO_SLOT);
            followed += 1;
        }
        &pairs[..count]
    }
}
