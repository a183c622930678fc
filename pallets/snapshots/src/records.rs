//! What storage holds.

pub use assay_sum_trie::snapshot::{MAX_ASSET_LEN, MAX_LABEL_LEN};
use frame_support::pallet_prelude::*;
use pallet_sum_trie::Root;

/// What a publisher calls a snapshot. Clients show it as UTF-8, which the chain does not check.
pub type Label = BoundedVec<u8, ConstU32<MAX_LABEL_LEN>>;

/// What the weights under a root count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Unit {
    /// The asset's name, which may be empty.
    pub asset: BoundedVec<u8, ConstU32<MAX_ASSET_LEN>>,
    /// A weight is an amount of the asset times ten to this power.
    pub decimals: i8,
}

/// All of a series but its snapshots.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct SeriesRecord<AccountId, Balance> {
    /// The account that may publish to it.
    pub owner: AccountId,
    /// What is held from the owner for this record.
    pub deposit: Balance,
    /// The seconds for which each snapshot must stay.
    pub retention: u64,
    /// The index of its oldest snapshot. Those before were pruned.
    pub first: u32,
    /// The index that its next snapshot gets.
    pub next: u32,
}

/// A published root.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Snapshot<BlockNumber, Balance> {
    /// The root.
    pub root: Root,
    /// What its publisher calls it.
    pub label: Label,
    /// What its weights count.
    pub unit: Unit,
    /// The block that published it.
    pub block: BlockNumber,
    /// The time of the block that published it, in seconds since 1970.
    pub time: u64,
    /// What is held from the owner for it.
    pub deposit: Balance,
}
