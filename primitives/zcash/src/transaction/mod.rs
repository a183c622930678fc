//! A transaction, as far as its txid commits to it.
//!
//! Up to version 4 a txid hashes all the bytes. From version 5 it is the tree of digests of [ZIP 244], which leaves
//! out input scripts, signatures and proofs.
//!
//! [ZIP 244]: https://github.com/zcash/zips/blob/eb4d630172091ffb74b95ee8776aed8b65afd6b3/zips/zip-0244.rst

mod read;
mod shielded;
mod version;

use crate::{
    Error, Output,
    wire::{Reader, blake2b, double_sha256, reversed},
};
use assay_header_chain::Hash;
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use read::{read_inputs, read_output};
use scale_info::TypeInfo;
use version::Version;

/// The most bytes in a block, and so in a transaction.
pub const MAX_TRANSACTION_LEN: u32 = 2_000_000;

/// A transaction, or a part of one.
pub type TransactionBytes = BoundedVec<u8, ConstU32<MAX_TRANSACTION_LEN>>;

/// The bytes that an inner node of the Merkle tree hashes.
const INNER_NODE_LEN: usize = 64;

/// Enough of a transaction to work out its txid, and to read its transparent outputs.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub enum Transaction {
    /// Of versions 1 to 4.
    #[codec(index = 0)]
    Whole(TransactionBytes),
    /// Of versions 5 and 6.
    #[codec(index = 1)]
    Digests(Digests),
}

/// What the txid of version 5 or 6 is made from.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Digests {
    /// The transaction's first bytes: its version, group, branch, lock time and expiry.
    pub header: [u8; 20],
    /// `None` if it has neither transparent inputs nor transparent outputs.
    pub transparent: Option<Transparent>,
    /// The digest of its Sapling part.
    pub sapling: Hash,
    /// The digest of its Orchard part.
    pub orchard: Hash,
    /// The digest of its Ironwood part, in version 6 alone.
    pub ironwood: Option<Hash>,
}

/// The transparent part of [`Digests`].
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Transparent {
    /// The digest of the outputs that it spends.
    pub prevouts: Hash,
    /// The digest of its inputs' sequence numbers.
    pub sequences: Hash,
    /// Its outputs as they stand in it, without their count.
    pub outputs: TransactionBytes,
}

impl Transaction {
    /// The bytes that the cost of a proof grows with.
    pub fn hashed_len(&self) -> u32 {
        let bytes = match self {
            Self::Whole(bytes) => &bytes[..],
            Self::Digests(digests) => digests.outputs(),
        };
        bytes.len() as u32
    }

    /// Its id.
    pub fn txid(&self) -> Result<Hash, Error> {
        let hash = match self {
            Self::Whole(bytes) => {
                let version = Version::read(&mut Reader::new(bytes))?;
                if bytes.len() == INNER_NODE_LEN || version >= Version::V5 {
                    return Err(Error::MalformedTransaction);
                }
                double_sha256(bytes)
            }
            Self::Digests(digests) => digests.root()?,
        };
        Ok(reversed(hash))
    }

    /// Its transparent output of that number.
    pub fn output(&self, index: u32) -> Result<Output, Error> {
        let mut reader = match self {
            Self::Whole(bytes) => {
                let mut reader = Reader::new(bytes);
                Version::read(&mut reader)?;
                read_inputs(&mut reader, |_, _| {})?;
                if reader.compact_size()? <= index as usize {
                    return Err(Error::UnknownOutput);
                }
                reader
            }
            Self::Digests(digests) => Reader::new(digests.outputs()),
        };
        for number in 0..=index {
            if reader.rest().is_empty() {
                break;
            }
            let (amount, script) = read_output(&mut reader)?;
            if number == index {
                return Ok(Output { index, amount, script: script.into() });
            }
        }
        Err(Error::UnknownOutput)
    }
}

impl Digests {
    fn outputs(&self) -> &[u8] {
        self.transparent.as_ref().map_or(&[], |transparent| &transparent.outputs)
    }

    fn root(&self) -> Result<Hash, Error> {
        let mut reader = Reader::new(&self.header);
        let version = Version::read(&mut reader)?;
        let expected = if self.ironwood.is_some() { Version::V6 } else { Version::V5 };
        if version != expected {
            return Err(Error::MalformedTransaction);
        }
        let branch_id = reader.bytes(4)?;

        let header = blake2b(b"ZTxIdHeadersHash", [self.header]);
        let transparent = self.transparent.iter().flat_map(|part| {
            [part.prevouts, part.sequences, blake2b(b"ZTxIdOutputsHash", [&part.outputs[..]])]
        });
        let transparent = blake2b(b"ZTxIdTranspaHash", transparent);
        let parts =
            [header, transparent, self.sapling, self.orchard].into_iter().chain(self.ironwood);
        Ok(blake2b(&[b"ZcashTxHash_", branch_id].concat(), parts))
    }
}
