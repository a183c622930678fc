//! A header's fields, under any Equihash parameters. On Zcash itself they lie as follows.
//!
//! | Offset | Bytes | Field |
//! | --- | --- | --- |
//! | 0 | 4 | version, signed |
//! | 4 | 32 | parent's hash |
//! | 36 | 32 | Merkle root |
//! | 68 | 32 | block commitments |
//! | 100 | 4 | time |
//! | 104 | 4 | compact target |
//! | 108 | 32 | nonce |
//! | 140 | 3 | `fd4005`, the solution's length |
//! | 143 | 1,344 | solution |

use crate::{
    Error,
    wire::{Reader, Sha256, reversed, sha256},
};
use assay_equihash::Params;
use assay_header_chain::Hash;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::array;
use scale_info::TypeInfo;

/// The bytes of a header that are the Equihash input.
pub const INPUT_LEN: usize = 140;
/// The one encoding of the length of a (200,9) solution that is accepted.
pub const SOLUTION_PREFIX: [u8; 3] = [0xfd, 0x40, 0x05];
/// The bytes in a header with a (200,9) solution.
pub const HEADER_LEN: usize = INPUT_LEN + SOLUTION_PREFIX.len() + Params::N200K9.solution_len();
/// The most bytes that a call takes as a header. The room to spare lets it reject padding by name.
pub const MAX_SUBMITTED_LEN: usize = 2048;
/// The lowest version of a header. Miners have used higher ones.
pub const MIN_VERSION: i32 = 4;

/// What a relay keeps of a header.
pub type Header = assay_header_chain::Header<Detail>;

/// The fields of a stored header that only Zcash has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Detail {
    /// The root of the block's transactions.
    pub merkle_root: Hash,
    /// The compact target.
    pub bits: u32,
}

/// A header in its one valid encoding. Nothing else is checked yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParsedHeader<'a> {
    /// The block's hash.
    pub id: Hash,
    /// The previous block's hash.
    pub parent: Hash,
    /// The miner's clock, in seconds since 1970.
    pub time: u64,
    /// Its Merkle root and its target.
    pub detail: Detail,
    /// The Equihash input.
    pub input: &'a [u8],
    /// The Equihash solution.
    pub solution: &'a [u8],
}

impl<'a> ParsedHeader<'a> {
    /// The bytes in a header.
    pub fn len_for(params: Params) -> usize {
        let prefix_len = if params.solution_len() < 0xfd { 1 } else { 3 };
        INPUT_LEN + prefix_len + params.solution_len()
    }

    /// Checks the length, the version and the encoding of the solution.
    pub fn parse(params: Params, bytes: &'a [u8]) -> Result<Self, Error> {
        Self::parse_with(sha256, params, bytes)
    }

    /// As [`Self::parse`], with another implementation of SHA-256. A runtime's host has a faster one.
    pub fn parse_with(sha256: Sha256, params: Params, bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() != Self::len_for(params) {
            return Err(Error::WrongHeaderLength);
        }
        let (input, rest) = bytes.split_at(INPUT_LEN);
        let word_at = |offset: usize| array::from_fn(|index| input[offset + index]);
        let hash_at = |offset: usize| array::from_fn(|index| input[offset + index]);
        if i32::from_le_bytes(word_at(0)) < MIN_VERSION {
            return Err(Error::VersionTooLow);
        }
        let mut reader = Reader::new(rest);
        if reader.compact_size() != Ok(params.solution_len()) {
            return Err(Error::WrongSolutionPrefix);
        }
        Ok(Self {
            id: reversed(sha256(&sha256(bytes))),
            parent: reversed(hash_at(4)),
            time: u32::from_le_bytes(word_at(100)).into(),
            detail: Detail { merkle_root: hash_at(36), bits: u32::from_le_bytes(word_at(104)) },
            input,
            solution: reader.rest(),
        })
    }

    /// What a relay keeps of it, given the `work` up to and with it. A checkpoint's may be zero.
    pub fn with_work(&self, work: u128) -> Header {
        Header { id: self.id, time: self.time, work, detail: self.detail }
    }
}
