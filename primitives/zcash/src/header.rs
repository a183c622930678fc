//! A header's fields, under any Equihash parameters. [`assay_equihash::zcash`] has their layout.

use crate::{
    Error,
    wire::{Reader, double_sha256, reversed},
};
use assay_equihash::{
    Params,
    zcash::{INPUT_LEN, MIN_VERSION},
};
use assay_header_chain::Hash;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::array;
use scale_info::TypeInfo;

/// What a relay keeps of a header.
pub type Header = assay_header_chain::Header<Detail>;

/// The part of that which is Zcash's own.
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
#[non_exhaustive]
pub struct ParsedHeader<'a> {
    /// The block's hash.
    pub id: Hash,
    /// The previous block's.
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
            id: reversed(double_sha256(bytes)),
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
