//! The limits on a snapshot.

/// The most leaves for one row.
pub const MAX_SPLIT: u8 = 16;
/// The most bytes in a label, as on chain.
pub const MAX_LABEL_LEN: usize = assay_sum_trie::snapshot::MAX_LABEL_LEN as usize;
/// The most bytes in the name of an asset, as on chain.
pub const MAX_ASSET_LEN: usize = assay_sum_trie::snapshot::MAX_ASSET_LEN as usize;
