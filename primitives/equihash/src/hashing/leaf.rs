//! The hash at a node of a solution's tree.

use core::{
    array,
    ops::{BitOr, BitXor},
};

/// A leaf's hash, or the XOR of several. Only the first `n` bits mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leaf([u64; 4]);

impl Leaf {
    /// Takes 32 bytes from `offset` on, out of a BLAKE2b output that is given word by word.
    #[inline(always)]
    pub(super) fn cut(output: impl Fn(usize) -> u64, offset: usize) -> Self {
        let first = offset / 8;
        let shift = offset % 8 * 8;
        // A word past the end wraps round: it lies beyond the leaf's `n` bits.
        let word = |index: usize| output((first + index) % 8);
        Self(array::from_fn(|index| word(index) >> shift | word(index + 1) << 1 << (63 - shift)))
    }

    /// The bits in order, from the top of the first word.
    #[inline]
    pub fn to_words(self) -> [u64; 4] {
        self.0.map(u64::swap_bytes)
    }

    pub(crate) fn leading_zeros(self) -> u32 {
        let mut words = (0..).step_by(64).zip(self.to_words());
        words
            .find(|(_, word)| *word != 0)
            .map_or(256, |(before, word)| before + word.leading_zeros())
    }
}

impl BitXor for Leaf {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] ^ other.0[index]))
    }
}

impl BitOr for Leaf {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }
}
