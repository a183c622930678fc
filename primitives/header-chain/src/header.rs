//! What is kept of a header.

use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// The hash of a block, of a transaction, or of a node in a Merkle tree.
pub type Hash = [u8; 32];
/// The number of blocks before a block.
pub type Height = u32;

/// What later headers and proofs need of a header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Header<Detail> {
    /// The block's hash, in the order in which explorers show it.
    pub id: Hash,
    /// The miner's clock, in seconds since 1970.
    pub time: u64,
    /// The work of this block and of those before it.
    pub work: u128,
    /// What only its own chain's rules read.
    pub detail: Detail,
}
