//! The units of proof of work.
//!
//! Zcash states a [`Target`] that a hash must not exceed, and Monero a [`Difficulty`] that a hash
//! must meet. Both convert to [`Work`], the number of hashes that a miner expects to try. Every
//! hash here is 32 bytes, read as a little-endian number.
//!
//! Targets follow the [Zcash protocol specification][zcash], and difficulties Monero's [`check_hash`][monero].
//!
//! ```
//! use assay_work::Difficulty;
//!
//! let one_in_256 = Difficulty::new(256).unwrap();
//! let mut hash = [0xff; 32];
//! assert!(!one_in_256.is_met_by(&hash));
//! hash[31] = 0;
//! assert!(one_in_256.is_met_by(&hash));
//! ```
//!
//! [zcash]: https://github.com/zcash/zips/blob/eb4d630172091ffb74b95ee8776aed8b65afd6b3/protocol/protocol.tex
//! [monero]: https://github.com/monero-project/monero/blob/v0.18.3.4/src/cryptonote_basic/difficulty.cpp

#![cfg_attr(not(feature = "std"), no_std)]

use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::{fmt, num::NonZeroU128};
pub use primitive_types::U256;
use scale_info::TypeInfo;

/// The expected number of hashes behind a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Work(pub U256);

impl fmt::Display for Work {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The largest hash that counts as a proof. Never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target(U256);

/// Why compact bits state no [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// The mantissa's sign bit is set.
    #[error("the target is negative")]
    Negative,
    /// The target is zero.
    #[error("the target is zero")]
    Zero,
    /// The target does not fit in 256 bits.
    #[error("the target does not fit in 256 bits")]
    Overflow,
}

impl Target {
    /// Expands `mantissa × 256^(exponent − 3)`, the exponent being the top byte of `bits`.
    pub fn from_compact(bits: u32) -> Result<Self, TargetError> {
        const SIGN: u32 = 0x0080_0000;
        if bits & SIGN != 0 {
            return Err(TargetError::Negative);
        }
        let exponent = (bits >> 24) as usize;
        let mantissa = U256::from(bits & (SIGN - 1)) >> (8 * 3_usize.saturating_sub(exponent));
        let shift = 8 * exponent.saturating_sub(3);
        if mantissa.is_zero() {
            Err(TargetError::Zero)
        } else if mantissa.bits() + shift > 256 {
            Err(TargetError::Overflow)
        } else {
            Ok(Self(mantissa << shift))
        }
    }

    /// The compact bits of the largest target that is at most `value`, or 0 if there is none.
    pub fn compact_below(value: U256) -> u32 {
        // One more bit, so that the mantissa's sign stays clear.
        let len = (value.bits() + 1).div_ceil(8);
        let mantissa = value >> (8 * len.saturating_sub(3)) << (8 * 3_usize.saturating_sub(len));
        if value.is_zero() { 0 } else { (len as u32) << 24 | mantissa.low_u32() }
    }

    /// The target as a number.
    pub fn get(self) -> U256 {
        self.0
    }

    /// Whether `hash` is at most the target.
    pub fn is_met_by(self, hash: &[u8; 32]) -> bool {
        U256::from_little_endian(hash) <= self.0
    }

    /// `2^256 / (target + 1)`, rounded down.
    pub fn work(self) -> Work {
        // 2^256 is `!target + (target + 1)`. A compact target is neither 0 nor all ones, so neither
        // addition overflows.
        Work(!self.0 / (self.0 + 1) + 1)
    }
}

/// A bound under which one hash in so many falls. Never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Difficulty(NonZeroU128);

impl Difficulty {
    /// The difficulty that every hash meets.
    pub const ONE: Self = Self(NonZeroU128::MIN);

    /// `None` for zero, which every hash would meet without being any work.
    pub fn new(value: u128) -> Option<Self> {
        NonZeroU128::new(value).map(Self)
    }

    /// The difficulty as a number.
    pub fn get(self) -> u128 {
        self.0.get()
    }

    /// Whether `hash × difficulty < 2^256`.
    pub fn is_met_by(self, hash: &[u8; 32]) -> bool {
        U256::from_little_endian(hash).checked_mul(self.get().into()).is_some()
    }

    /// The work that meeting it proves.
    pub fn work(self) -> Work {
        Work(self.get().into())
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests;
