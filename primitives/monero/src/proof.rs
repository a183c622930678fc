//! The proof that a transaction is in a block.

use crate::{Detail, Transaction, merkle};
use assay_header_chain::{Chain, Confirmed, Error, Hash, Height, Store};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

/// Shows that a block holds a transaction. It shows neither an amount nor a recipient.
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
}

impl Proof {
    /// Checks the proof against the best chain, and returns the transaction's id.
    pub fn confirm<S: Store<Detail = Detail>>(
        &self,
        chain: &mut Chain<S>,
    ) -> Result<Confirmed<Hash>, Error> {
        let block = chain.confirm(self.height, &self.block)?;
        let txid = self.verify(&block.what)?;
        Ok(block.of(txid))
    }

    /// Checks the proof against what a `block`'s header states, and returns the transaction's id.
    pub fn verify(&self, block: &Detail) -> Result<Hash, Error> {
        let txid = self.transaction.txid();
        let root = merkle::root(txid, self.index, block.transactions, &self.siblings)?;
        if root == block.merkle_root { Ok(txid) } else { Err(Error::WrongBranch) }
    }
}
