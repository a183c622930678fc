//! A transaction, as far as a proof needs it.

use crate::{
    DecodeError, Error,
    wire::{Reader, keccak},
};
use assay_header_chain::Hash;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// The base of a coinbase transaction.
pub(crate) const NO_SIGNATURES: [u8; 1] = [0];

/// The three hashes that a transaction's id is made from. They are longer than two nodes of a tree, so no inner node
/// can pose as a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Transaction {
    /// The hash of its inputs, outputs and extra field.
    pub prefix: Hash,
    /// The hash of its fee and its hidden amounts.
    pub base: Hash,
    /// The hash of its signatures and range proofs, or zeros if it has none.
    pub prunable: Hash,
}

impl Transaction {
    /// Takes a transaction without its prunable part, and that part's hash, as a daemon returns them.
    pub fn from_pruned(pruned: &[u8], prunable: Hash) -> Result<Self, Error> {
        let (prefix, base) = Self::split(pruned)?;
        let prunable = if base == NO_SIGNATURES { Hash::default() } else { prunable };
        Ok(Self { prefix: keccak(&[prefix]), base: keccak(&[base]), prunable })
    }

    /// The prefix and the base of a transaction without its prunable part.
    pub fn split(pruned: &[u8]) -> Result<(&[u8], &[u8]), Error> {
        let mut reader = Reader::new(pruned);
        if skip_prefix(&mut reader) != Ok(true) {
            return Err(Error::MalformedTransaction);
        }
        Ok(pruned.split_at(reader.consumed().len()))
    }

    /// Its id.
    pub fn txid(&self) -> Hash {
        keccak(&[&self.prefix, &self.base, &self.prunable])
    }
}

/// Reads past the prefix. Returns false at a version, an input or an output of an unknown kind.
fn skip_prefix(reader: &mut Reader<'_>) -> Result<bool, DecodeError> {
    if reader.varint::<u64>()? != 2 {
        return Ok(false);
    }
    let _unlock_time: u64 = reader.varint()?;
    Ok(skip_inputs(reader)? && reader.skip_outputs_and_extra()?)
}

/// Reads past the inputs. Returns false at one of an unknown kind.
pub(crate) fn skip_inputs(reader: &mut Reader<'_>) -> Result<bool, DecodeError> {
    const MINTING_INPUT: u8 = 0xff;
    const KEY_INPUT: u8 = 2;

    for _ in 0..reader.varint::<u64>()? {
        let [kind] = reader.array()?;
        let _height_or_amount: u64 = reader.varint()?;
        match kind {
            MINTING_INPUT => continue,
            KEY_INPUT => {}
            _ => return Ok(false),
        }
        for _ in 0..reader.varint::<u64>()? {
            let _ring_member: u64 = reader.varint()?;
        }
        let _key_image = reader.bytes(32)?;
    }
    Ok(true)
}
