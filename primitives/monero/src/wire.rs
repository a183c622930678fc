//! Monero's binary encoding, and its hash.

use crate::DecodeError;
use alloc::vec::Vec;
use sha3::{Digest, Keccak256};

const KEY_OUTPUT: u8 = 2;
/// An output whose key is followed by a view tag.
pub(crate) const TAGGED_KEY_OUTPUT: u8 = 3;

/// Reads fields from the front of a byte string.
pub struct Reader<'a> {
    whole: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { whole: bytes, rest: bytes }
    }

    /// All that has been read so far.
    pub fn consumed(&self) -> &'a [u8] {
        &self.whole[..self.whole.len() - self.rest.len()]
    }

    /// The next `count` bytes.
    pub fn bytes(&mut self, count: u64) -> Result<&'a [u8], DecodeError> {
        let count = usize::try_from(count).map_err(|_| DecodeError::Truncated)?;
        self.rest.split_off(..count).ok_or(DecodeError::Truncated)
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(DecodeError::Truncated)?;
        self.rest = rest;
        Ok(*array)
    }

    /// Seven bits a byte, lowest first, in the shortest form only.
    pub fn varint<T: TryFrom<u128>>(&mut self) -> Result<T, DecodeError> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            value |= u128::from(byte & 0x7f) << shift;
            if byte == 0 && shift > 0 {
                break;
            }
            if byte < 0x80 {
                return value.try_into().map_err(|_| DecodeError::InvalidVarint);
            }
        }
        Err(DecodeError::InvalidVarint)
    }

    /// Reads past the outputs and the extra field that end a transaction's prefix. Returns false at an output
    /// of an unknown kind.
    pub fn skip_outputs_and_extra(&mut self) -> Result<bool, DecodeError> {
        for _ in 0..self.varint::<u64>()? {
            let _amount: u64 = self.varint()?;
            match self.array()? {
                [KEY_OUTPUT] => self.bytes(32)?,
                [TAGGED_KEY_OUTPUT] => self.bytes(33)?,
                _ => return Ok(false),
            };
        }
        let extra_len = self.varint()?;
        self.bytes(extra_len)?;
        Ok(true)
    }

    /// Checks that nothing is left.
    pub fn finish(self) -> Result<(), DecodeError> {
        self.rest.is_empty().then_some(()).ok_or(DecodeError::TrailingBytes)
    }
}

/// The shortest encoding of `value`.
pub fn varint(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// Keccak-256 of `parts`, one after another.
pub fn keccak(parts: &[&[u8]]) -> [u8; 32] {
    parts.iter().fold(Keccak256::new(), Digest::chain_update).finalize().into()
}
