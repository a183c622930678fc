//! The bytes of a row: what is left of its hash, then a tag that says where it came from.
//!
//! The hash is a little-endian number whose top bits are matched next, so a round shortens rows without
//! shifting them. Fields are read and written in whole words, which run past their ends.
//!
//! No length or offset here passes the bound that it is clamped to. The clamps spare the loops their checks.

use assay_equihash::Leaf;
use std::array;

/// How far from a row's start a read or a write may reach. Every buffer of rows has this much to spare.
pub const REACH: usize = 48;

/// A row, and whatever follows it.
pub type Row = [u8; REACH];

/// The bytes in the longest hash of a row.
const MAX_HASH_LEN: usize = 24;

/// What a row says of its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Nothing,
    /// Its two parents in the layer before.
    Pointer,
    /// The indices of all its leaves.
    Leaves,
}

/// The rows of one layer.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The bits of the hash that are stored. They follow the bucket's, and end at `hash_end`.
    pub hash_bits: u32,
    /// Where the stored bits end, in bytes from the start of the whole hash.
    pub hash_end: usize,
    pub tag: Tag,
    pub tag_len: usize,
}

impl Layout {
    #[inline(always)]
    pub fn hash_len(self) -> usize {
        (self.hash_bits.div_ceil(8) as usize).min(MAX_HASH_LEN)
    }

    #[inline(always)]
    pub fn row_len(self) -> usize {
        (self.hash_len() + self.tag_len).min(REACH)
    }

    /// The `width` bits of the hash that follow its first `skipped`.
    pub fn field(self, skipped: u32, width: u32) -> Field {
        let lowest = self.hash_bits - skipped - width;
        Field {
            byte: lowest as usize / 8,
            shift: lowest % 8,
            mask: ((1 << width) - 1) << (lowest % 8),
        }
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
    pub fn of(self, row: &Row) -> usize {
        (self.unshifted(row) >> self.shift) as usize
    }

    /// The leading `width` bits in which two rows differ, or nothing if they agree in all.
    #[inline(always)]
    pub fn difference(self, left: &Row, right: &Row, width: u32) -> Option<usize> {
        let bits = self.unshifted(left) ^ self.unshifted(right);
        (bits != 0).then_some((bits >> (self.shift + self.mask.count_ones() - width)) as usize)
    }

    #[inline(always)]
    fn unshifted(self, row: &Row) -> u32 {
        u32::from_le_bytes(*bytes_at(row, self.byte % 32)) & self.mask
    }
}

#[inline(always)]
pub fn bytes_at<const LEN: usize>(bytes: &[u8], start: usize) -> &[u8; LEN] {
    bytes[start..start + LEN].try_into().expect("the range has this length")
}

#[inline(always)]
pub fn put<const LEN: usize>(bytes: &mut [u8], start: usize, value: &[u8; LEN]) {
    bytes[start..start + LEN].copy_from_slice(value);
}

/// Writes the XOR of two rows' first `LEN` bytes.
#[inline(always)]
pub fn put_xor<const LEN: usize>(row: &mut Row, left: &Row, right: &Row) {
    put::<LEN>(row, 0, &array::from_fn(|at| left[at] ^ right[at]));
}

/// Writes the bits of a whole hash that `layout` keeps.
#[inline(always)]
pub fn put_hash(row: &mut Row, hash: Leaf, layout: Layout) {
    let words = hash.to_words();
    let dropped = 32 - layout.hash_end;
    let word =
        |from_last: usize| words.get(3_usize.wrapping_sub(from_last)).map_or(0, |word| *word);
    let first = dropped / 8;
    let shift = dropped % 8 * 8;
    for index in 0..MAX_HASH_LEN / 8 {
        let bits = word(first + index) >> shift | word(first + index + 1) << 1 << (63 - shift);
        put(row, 8 * index, &bits.to_le_bytes());
    }
}

/// Reads a little-endian number of up to eight bytes.
#[inline(always)]
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
