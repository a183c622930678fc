//! The proof that a transaction is in a block.

use crate::{Detail, Error, Payment, PaymentProof, Transaction, merkle};
use assay_header_chain::{Error as ChainError, Hash, Height};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

/// Shows that a block holds a transaction.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Proof {
    /// The block's height.
    pub height: Height,
    /// The block's id.
    pub block: Hash,
    /// The transaction's index in the block.
    pub index: u32,
    /// Its branch of the tree hash, from the leaves up.
    pub siblings: BoundedVec<Hash, ConstU32<32>>,
    /// What its id is made from.
    pub transaction: Transaction,
    /// What it pays to one address. Without this, the proof shows neither an amount nor a recipient.
    pub payment: Option<PaymentProof>,
}

/// What a proof shows.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Included {
    /// The transaction's id.
    pub txid: Hash,
    /// The payment, if the proof has one.
    pub payment: Option<Payment>,
}

impl Proof {
    /// Checks the proof against what a `block`'s header states.
    pub fn verify(&self, block: &Detail) -> Result<Included, Error> {
        let txid = self.transaction.txid();
        let root = merkle::root(txid, self.index, block.transactions, &self.siblings)?;
        if root != block.merkle_root {
            return Err(ChainError::WrongBranch.into());
        }
        let payment = self.payment.as_ref().map(|proof| proof.verify(&self.transaction));
        Ok(Included { txid, payment: payment.transpose()? })
    }
}
