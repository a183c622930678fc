//! How a layer is cut into buckets, and how its rows are named.

use assay_equihash::Params;

/// A row's position in its layer: its bucket in the upper half, and its slot there in the lower.
pub type Position = u32;

pub fn position(bucket: usize, slot: u16) -> Position {
    (bucket as u32) << u16::BITS | u32::from(slot)
}

/// The sizes that follow from the parameters.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub params: Params,
    /// The leading bits of a digit, which name a row's bucket and are not stored.
    pub bucket_bits: u32,
    /// The rest of a digit, which is matched within a bucket.
    pub key_bits: u32,
    /// A row that starts with this many zeros is not paired. Nearly all such rows hold the same leaves
    /// twice, and they would breed from round to round.
    pub guard_bits: u32,
    /// The most rows of a bucket that are paired.
    pub slots: usize,
}

impl Shape {
    /// A bucket of longer keys would not fit the processor's cache.
    pub const MAX_KEY_BITS: u32 = 13;

    pub fn of(params: Params) -> Self {
        let digit_bits = params.digit_bits();
        let key_bits = (digit_bits / 2 + 2).min(Self::MAX_KEY_BITS);
        let mean_rows = 2 << key_bits;
        Self {
            params,
            bucket_bits: digit_bits - key_bits,
            key_bits,
            guard_bits: digit_bits.max(16),
            slots: (mean_rows * 11 / 8).max(4096),
        }
    }

    pub fn buckets(self) -> usize {
        1 << self.bucket_bits
    }

    pub fn leaves(self) -> usize {
        1 << self.params.index_bits()
    }

    /// The rows in a bucket, on average. As many leaves make a block.
    pub fn mean_rows(self) -> usize {
        self.leaves() / self.buckets()
    }

    /// The most pairs of a bucket that are used. On average it has as many as rows.
    pub fn most_pairs(self) -> usize {
        self.slots * 5 / 4
    }

    /// The layer that the last round pairs.
    pub fn last_layer(self) -> u32 {
        self.params.k() - 1
    }

    /// The rows to make room for. A layer's size varies with the square of the one before, so its
    /// deviation doubles with each round; this allows for two deviations.
    pub fn most_rows(self, layer: u32) -> usize {
        self.leaves() + (self.leaves().isqrt() << layer) * 5 / 4
    }

    /// The bytes in a leaf's index.
    pub fn index_len(self) -> usize {
        self.params.index_bits().div_ceil(8) as usize
    }

    /// The bytes in a bucket's number.
    pub fn bucket_number_len(self) -> usize {
        self.bucket_bits.div_ceil(8) as usize
    }
}
