//! Zcash's binary encoding, and its hashes.

use crate::Error;
use alloc::vec::Vec;
use assay_header_chain::Hash;
use sha2::Digest;

/// An implementation of SHA-256.
pub type Sha256 = fn(&[u8]) -> Hash;

/// Reads a transaction's fields from the front of a byte string.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// What has been read since [`Self::rest`] gave `earlier`.
    pub(crate) fn since(&self, earlier: &'a [u8]) -> &'a [u8] {
        &earlier[..earlier.len() - self.0.len()]
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or(Error::MalformedTransaction)
    }

    /// The bytes of `count` items of `len` bytes each.
    pub(crate) fn items(&mut self, count: usize, len: usize) -> Result<&'a [u8], Error> {
        self.bytes(count.saturating_mul(len))
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.bytes(N)?.try_into().map_err(|_| Error::MalformedTransaction)
    }

    /// A count or a length, in its shortest form only.
    pub fn compact_size(&mut self) -> Result<usize, Error> {
        let (value, least) = match self.array()? {
            [0xfd] => (u16::from_le_bytes(self.array()?).into(), 0xfd),
            [0xfe] => (u32::from_le_bytes(self.array()?), 0x1_0000),
            // That form is for numbers of over 32 bits, which no block has room for.
            [0xff] => return Err(Error::MalformedTransaction),
            [byte] => (byte.into(), 0),
        };
        if value < least { Err(Error::MalformedTransaction) } else { Ok(value as usize) }
    }

    /// A count, and then the bytes of that many items of `len` bytes each.
    pub(crate) fn list(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let count = self.compact_size()?;
        self.items(count, len)
    }
}

/// The shortest encoding of a count or a length.
pub fn compact_size(value: u32) -> Vec<u8> {
    let [a, b, c, d] = value.to_le_bytes();
    match value {
        ..0xfd => [a].into(),
        0xfd..=0xffff => [0xfd, a, b].into(),
        _ => [0xfe, a, b, c, d].into(),
    }
}

/// Turns a hash from the order in which it is hashed to that in which explorers show it, or back.
pub fn reversed(mut hash: Hash) -> Hash {
    hash.reverse();
    hash
}

pub(crate) fn sha256(bytes: &[u8]) -> Hash {
    sha2::Sha256::digest(bytes).into()
}

/// The hash of a header, and of a transaction before version 5.
pub fn double_sha256(bytes: &[u8]) -> Hash {
    sha256(&sha256(bytes))
}

/// BLAKE2b-256 of `parts`, one after another.
pub(crate) fn blake2b<Part: AsRef<[u8]>>(
    personalization: &[u8],
    parts: impl IntoIterator<Item = Part>,
) -> Hash {
    let mut state =
        blake2b_simd::Params::new().hash_length(32).personal(personalization).to_state();
    for part in parts {
        state.update(part.as_ref());
    }
    let mut hash = Hash::default();
    hash.copy_from_slice(state.finalize().as_bytes());
    hash
}
