//! The way from the root to a leaf.

use crate::{Native, Sha256};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::cmp::Ordering;
use scale_info::TypeInfo;

/// The depth of a leaf whose path differs from another's in the last bit alone.
pub const MAX_DEPTH: usize = 256;

/// 256 turns, from the top bit of the first byte: 0 is left and 1 is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Path(pub [u8; 32]);

impl Path {
    /// The path of `key`: its SHA-256.
    pub fn of(key: &[u8]) -> Self {
        Self(Native::hash(key))
    }

    /// Whether the path turns right at `depth`, which is below [`MAX_DEPTH`].
    pub fn turns_right(&self, depth: usize) -> bool {
        self.0[depth / 8] & (0x80 >> (depth % 8)) != 0
    }

    /// This path with the other turn at `depth`, which is below [`MAX_DEPTH`].
    pub fn flipped(mut self, depth: usize) -> Self {
        self.0[depth / 8] ^= 0x80 >> (depth % 8);
        self
    }

    /// The turns that two paths share before they part.
    pub fn shared_depth(&self, other: &Self) -> usize {
        let ([a, b], [c, d]) = (self.halves(), other.halves());
        (if a == c { 128 + (b ^ d).leading_zeros() } else { (a ^ c).leading_zeros() }) as usize
    }

    #[inline]
    fn halves(&self) -> [u128; 2] {
        let halves = self.0.as_chunks().0;
        [u128::from_be_bytes(halves[0]), u128::from_be_bytes(halves[1])]
    }
}

/// From left to right.
impl Ord for Path {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Sorting spends most of its time here, and numbers compare faster than byte strings.
        let ([a, b], [c, d]) = (self.halves(), other.halves());
        (a, b).cmp(&(c, d))
    }
}

impl PartialOrd for Path {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
