//! What a relay keeps of a header.

use crate::HashingBlob;
use assay_header_chain::Hash;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// What a relay keeps of a header. Its work is Monero's cumulative difficulty.
pub type Header = assay_header_chain::Header<Detail>;

/// The fields of a stored header that only Monero has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Detail {
    /// The tree hash of the block's transactions.
    pub merkle_root: Hash,
    /// How many those are. With none, as a checkpoint's history may have, nothing can be proved.
    pub transactions: u64,
}

impl From<&HashingBlob<'_>> for Detail {
    fn from(blob: &HashingBlob<'_>) -> Self {
        Self { merkle_root: blob.merkle_root(), transactions: blob.transactions() }
    }
}
