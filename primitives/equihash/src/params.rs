//! The parameter sets that may be used, and the sizes that follow from them.

use crate::Error;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::fmt;
use scale_info::TypeInfo;

/// The longest input, in bytes.
pub const MAX_INPUT_LEN: usize = 1024;

/// The longest solution of any [`Params`], in bytes.
pub const MAX_SOLUTION_LEN: usize = Params::N200K9.solution_len();

pub(crate) const MAX_LEAVES: usize = Params::N200K9.leaves();

/// The tag that keeps one chain's hashes apart from another's, such as `ZcashPoW`.
pub type Personalization = [u8; 8];

/// An allowed pair `(n, k)`: a solution is `2^k` hashes of `n` bits whose XOR is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum Params {
    /// (200,9), as on Zcash.
    #[codec(index = 0)]
    N200K9,
    /// (144,5).
    #[codec(index = 1)]
    N144K5,
    /// (192,7).
    #[codec(index = 2)]
    N192K7,
    /// (96,5).
    #[codec(index = 3)]
    N96K5,
    /// (48,5), which takes next to no work and suits tests.
    #[codec(index = 4)]
    N48K5,
}

impl Params {
    /// Every allowed pair.
    pub const ALL: &[Self] = &[Self::N200K9, Self::N144K5, Self::N192K7, Self::N96K5, Self::N48K5];

    /// Looks `(n, k)` up in the allow-list.
    pub fn new(n: u32, k: u32) -> Result<Self, Error> {
        let named = Self::ALL.iter().find(|params| params.pair() == (n, k));
        named.copied().ok_or(Error::UnsupportedParams)
    }

    const fn pair(self) -> (u32, u32) {
        match self {
            Self::N200K9 => (200, 9),
            Self::N144K5 => (144, 5),
            Self::N192K7 => (192, 7),
            Self::N96K5 => (96, 5),
            Self::N48K5 => (48, 5),
        }
    }

    /// The bits in a leaf's hash.
    pub const fn n(self) -> u32 {
        self.pair().0
    }

    /// The height of a solution's tree.
    pub const fn k(self) -> u32 {
        self.pair().1
    }

    /// The bits on which two siblings collide at each level.
    pub const fn digit_bits(self) -> u32 {
        self.n() / (self.k() + 1)
    }

    /// The bits in an index.
    pub const fn index_bits(self) -> u32 {
        self.digit_bits() + 1
    }

    /// The indices in a solution.
    pub const fn leaves(self) -> usize {
        1 << self.k()
    }

    /// The bytes in a solution.
    pub const fn solution_len(self) -> usize {
        self.leaves() * self.index_bits() as usize / 8
    }

    /// The leaves that are cut from one BLAKE2b output.
    pub(crate) const fn leaves_per_hash(self) -> u32 {
        512 / self.n()
    }
}

impl fmt::Display for Params {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.n(), self.k())
    }
}
