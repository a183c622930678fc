//! The proof that a transaction is in a block.

use crate::{Error, Transaction, merkle};
use alloc::vec::Vec;
use assay_header_chain::{Error as ChainError, Hash, Height};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

/// Shows that a block holds a transaction.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Proof {
    /// The block's height.
    pub height: Height,
    /// The block's hash.
    pub block: Hash,
    /// The transaction's index in the block.
    pub index: u32,
    /// Its Merkle branch, from the leaves up.
    pub siblings: BoundedVec<Hash, ConstU32<32>>,
    /// What its txid commits to.
    pub transaction: Transaction,
    /// The number of a transparent output to read.
    pub output: Option<u32>,
}

/// What a proof shows.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Included {
    /// The transaction's id.
    pub txid: Hash,
    /// The output that the proof names.
    pub output: Option<Output>,
}

/// A transparent output. Its txid and its index name it, whatever block it is in.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Output {
    /// Its index among the transaction's transparent outputs.
    pub index: u32,
    /// Its zatoshis.
    pub amount: u64,
    /// The script that says who may spend it.
    pub script: Vec<u8>,
}

impl Proof {
    /// Checks the proof against a block's Merkle root.
    pub fn verify(&self, merkle_root: &Hash) -> Result<Included, Error> {
        let txid = self.transaction.txid()?;
        if merkle::root(txid, self.index, &self.siblings)? != *merkle_root {
            return Err(ChainError::WrongBranch.into());
        }
        let output = self.output.map(|index| self.transaction.output(index)).transpose()?;
        Ok(Included { txid, output })
    }
}
