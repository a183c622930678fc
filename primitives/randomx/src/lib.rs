//! RandomX proofs.
//!
//! The rules are `no_std` and reach the hash through [`Hasher`]. With the `std` feature, [`engine`]
//! computes it, and keeps each key's memory.
//!
//! The hash is that of the [RandomX specification](https://github.com/tevador/RandomX/blob/v2.0/doc/specs.md).
//!
//! ```
//! use assay_randomx::{Input, Key, Proof, Version, engine::Engine};
//! use assay_work::Difficulty;
//!
//! let key = Key::new(b"a key")?;
//! let input = Input::new(b"a block")?;
//! let proof = Proof { version: Version::V1, key, input, difficulty: Difficulty::ONE };
//! let hash = Engine::global().hash(Version::V1, key, input)?;
//! assert_eq!(proof.judge(hash), Ok(hash));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "std")]
pub mod engine;

use alloc::vec::Vec;
use assay_work::Difficulty;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// The longest key, in bytes. Part of the algorithm reads no further.
pub const MAX_KEY_LEN: usize = 60;
/// The longest input, in bytes.
pub const MAX_INPUT_LEN: usize = 1024;
/// The most inputs that one host call hashes.
pub const MAX_BATCH_LEN: usize = 32;
/// The most keys that a chain adds for anyone to use. Each costs every node a 256 MiB cache.
pub const MAX_ACTIVE_KEYS: usize = 4;
/// The further key slots that a chain keeps for the seeds of its Monero relay.
pub const MAX_RESERVED_KEYS: usize = 2;

/// The key that a node's benchmark commands treat as resident, so that its dataset's speed can be measured.
pub const RESIDENT_KEY_OF_BENCHMARKS: Key<'static> = Key(b"the resident key of benchmarks");

/// A RandomX hash.
pub type Hash = [u8; 32];

/// A version of the algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Version {
    /// RandomX as Monero has used it since 2019.
    #[codec(index = 1)]
    V1,
    /// Its successor, which has longer programs and the same cache.
    #[codec(index = 2)]
    V2,
}

impl Version {
    /// Every version, oldest first.
    pub const ALL: &[Self] = &[Self::V1, Self::V2];
}

/// Why a proof is rejected. A fault of the machine is never one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// The key is empty or longer than [`MAX_KEY_LEN`].
    #[error("a RandomX key is 1 to {MAX_KEY_LEN} bytes long")]
    InvalidKeyLength,
    /// The input is empty or longer than [`MAX_INPUT_LEN`].
    #[error("a RandomX input is 1 to {MAX_INPUT_LEN} bytes long")]
    InvalidInputLength,
    /// The hash is too large for the difficulty.
    #[error("the hash does not meet the difficulty")]
    InsufficientWork,
}

/// A key of an allowed length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<'a>(&'a [u8]);

impl<'a> Key<'a> {
    /// Checks the length.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let fits = (1..=MAX_KEY_LEN).contains(&bytes.len());
        fits.then_some(Self(bytes)).ok_or(Error::InvalidKeyLength)
    }

    /// The key itself.
    pub fn bytes(self) -> &'a [u8] {
        self.0
    }
}

impl<'a> From<&'a Hash> for Key<'a> {
    fn from(hash: &'a Hash) -> Self {
        Self(hash)
    }
}

/// An input of an allowed length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    /// Checks the length.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let fits = (1..=MAX_INPUT_LEN).contains(&bytes.len());
        fits.then_some(Self(bytes)).ok_or(Error::InvalidInputLength)
    }

    /// The input itself.
    pub fn bytes(self) -> &'a [u8] {
        self.0
    }
}

/// A source of RandomX hashes.
pub trait Hasher {
    /// Hashes `input` under `key`.
    ///
    /// # Panics
    ///
    /// On a fault of the machine, so that no caller can mistake one for a verdict.
    fn hash(version: Version, key: Key<'_>, input: Input<'_>) -> Hash;

    /// Hashes each of at most [`MAX_BATCH_LEN`] `inputs` under `key`.
    ///
    /// # Panics
    ///
    /// As [`Self::hash`] does.
    fn hash_batch(version: Version, key: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash>;
}

/// The claim that an input's hash meets a difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof<'a> {
    /// The algorithm.
    pub version: Version,
    /// The key, which Monero calls the seed.
    pub key: Key<'a>,
    /// The bytes that the work is bound to, nonce included.
    pub input: Input<'a>,
    /// The difficulty that is claimed.
    pub difficulty: Difficulty,
}

impl Proof<'_> {
    /// The hash, if it meets the difficulty.
    pub fn verify<H: Hasher>(&self) -> Result<Hash, Error> {
        self.judge(H::hash(self.version, self.key, self.input))
    }

    /// The verdict, given the hash of the input under the key.
    pub fn judge(&self, hash: Hash) -> Result<Hash, Error> {
        self.difficulty.is_met_by(&hash).then_some(hash).ok_or(Error::InsufficientWork)
    }
}
