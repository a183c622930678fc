//! The limits on what is published beside a root, which the chain and its clients share.

/// The most bytes in a label.
pub const MAX_LABEL_LEN: u32 = 128;
/// The most bytes in the name of an asset.
pub const MAX_ASSET_LEN: u32 = 32;
