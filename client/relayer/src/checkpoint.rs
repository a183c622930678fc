//! How deep a block must be to become a checkpoint.

use crate::{
    error::{Error, Result},
    source::Source,
};
use assay_header_chain::Height;

/// The confirmations that a checkpoint needs. It is final at once, and Monero has seen 18 blocks replaced.
pub const CHECKPOINT_DEPTH: u32 = 30;
/// Nobody else mines on this network, so any of its blocks will do.
const PRIVATE_NETWORK: &[u8] = b"regtest";

/// Checks that the block at `height` is deep enough in the source's best chain.
pub async fn check_depth_at(source: &impl Source, network: &[u8], height: Height) -> Result<()> {
    let depth = source.height().await?.saturating_add(1).saturating_sub(height);
    check_depth(network, height, depth)
}

pub fn check_depth(network: &[u8], height: Height, depth: u32) -> Result<()> {
    if depth < CHECKPOINT_DEPTH && network != PRIVATE_NETWORK {
        return Err(Error::ShallowCheckpoint { height, depth });
    }
    Ok(())
}
