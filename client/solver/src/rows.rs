//! The bytes of a row: what is left of its hash.
//!
//! The hash is a little-endian number whose top bits are matched next, so a round shortens rows without
//! shifting them. Rows are read and written in whole words, which run past their ends.
//!
//! No length or offset here passes the bound that it is clamped to. The clamps spare the loops their checks.

use assay_equihash::Leaf;

/// How far from a row's start a read or a write may reach. Every buffer of rows has this much to spare.
pub const REACH: usize = 32;

/// The bytes in the longest hash of a row.
pub const MAX_HASH_LEN: usize = 24;

/// The bytes in the longest row, which has its leaves' indices after its hash.
pub const MAX_ROW_LEN: usize = 28;

/// The layers whose rows may list their leaves. Above them, lists are longer than hashes.
pub const LISTING_LAYERS: usize = 3;

/// How many rows are made at once. Loops over them are unrolled, and so spell the number out.
pub const BATCH: usize = 32;

pub type Batch = [[u8; REACH]; BATCH];

/// The rows of one layer.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The bits of the hash that are stored. They follow the bucket's, and end at `hash_end`.
    pub hash_bits: u32,
    /// Where the stored bits end, in bytes from the start of the whole hash.
    pub hash_end: usize,
    /// The bytes of the leaves' indices that follow the hash, if a later layer lists leaves.
    pub tag_len: usize,
    pub listing: Listing,
}

/// The buckets of a layer whose rows save memory by listing their leaves instead of their hash.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub listed: usize,
    /// All buckets of the layer, which are a power of two.
    pub buckets: usize,
    pub row_len: usize,
}

impl Listing {
    /// Listed buckets are spread evenly, so that threads have equal work and memory is freed steadily.
    #[inline(always)]
    pub fn includes(self, bucket: usize) -> bool {
        (bucket * self.listed) & (self.buckets - 1) < self.listed
    }
}

impl Layout {
    #[inline(always)]
    pub fn hash_len(self) -> usize {
        (self.hash_bits.div_ceil(8) as usize).clamp(1, MAX_HASH_LEN)
    }

    /// The bytes in a row that has its hash.
    #[inline(always)]
    pub fn row_len(self) -> usize {
        (self.hash_len() + self.tag_len).min(MAX_ROW_LEN)
    }

    /// Whether any of its rows holds indices.
    pub fn has_indices(self) -> bool {
        self.tag_len > 0 || self.listing.listed > 0
    }

    /// Where a row of `bucket` has its leaves' indices, if it has them.
    #[inline(always)]
    pub fn indices_start(self, bucket: usize) -> Option<usize> {
        if self.listing.includes(bucket) {
            Some(0)
        } else {
            (self.tag_len > 0).then(|| self.hash_len())
        }
    }

    /// The bytes that a row of `bucket` is stored in.
    pub fn stored_len(self, bucket: usize) -> usize {
        if self.listing.includes(bucket) { self.listing.row_len } else { self.row_len() }
    }

    /// The `width` bits of the hash that follow its first `skipped`.
    pub fn field(self, skipped: u32, width: u32) -> Field {
        let lowest = self.hash_bits - skipped - width;
        Field { byte: lowest as usize / 8, shift: lowest % 8, mask: (1 << width) - 1 }
    }
}

/// Room to turn whole hashes into rows.
pub struct Cutter([[u8; REACH]; BATCH + 1]);

impl Cutter {
    pub fn new() -> Self {
        Self([[0; REACH]; BATCH + 1])
    }

    /// The rows of up to a batch of `hashes`. Each starts past the low bytes that `layout` leaves out.
    #[inline(always)]
    pub fn cut(&mut self, layout: Layout, hashes: impl Iterator<Item = Leaf>) -> &mut Batch {
        for (number, hash) in self.0.iter_mut().zip(hashes) {
            for (at, word) in hash.to_words().into_iter().rev().enumerate() {
                put(number, 8 * at, word.to_le_bytes());
            }
        }
        let rows = &mut self.0.as_flattened_mut()[REACH - layout.hash_end..];
        rows.as_chunks_mut().0.first_chunk_mut().expect("there is a row to spare")
    }
}

/// Up to 24 bits of a row's hash.
#[derive(Clone, Copy)]
pub struct Field {
    byte: usize,
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline(always)]
    pub fn of(self, row: &[u8; REACH]) -> u32 {
        u32::from_le_bytes(bytes_at(row, self.byte.min(MAX_HASH_LEN))) >> self.shift & self.mask
    }
}

#[inline(always)]
pub fn bytes_at<const LEN: usize>(bytes: &[u8], start: usize) -> [u8; LEN] {
    bytes[start..start + LEN].try_into().expect("the range has this length")
}

#[inline(always)]
pub fn put<const LEN: usize>(bytes: &mut [u8], start: usize, value: [u8; LEN]) {
    bytes[start..start + LEN].copy_from_slice(&value);
}

/// Reads a leaf's index of `len` bytes, which three more bytes must follow.
#[inline(always)]
pub fn index_at(bytes: &[u8], start: usize, len: usize) -> u32 {
    u32::from_le_bytes(bytes_at(bytes, start)) & u32::MAX >> (u32::BITS - 8 * len as u32)
}
