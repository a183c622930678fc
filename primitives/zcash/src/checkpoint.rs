//! Where a relay starts.

use crate::{Detail, Header, MAX_HISTORY, Network};
use assay_header_chain::{Chain, Error, Height, Limits, Store};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

/// A block that is trusted, with its height. No header commits to that.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Checkpoint {
    /// The network.
    pub network: Network,
    /// The block's height.
    pub height: Height,
    /// The headers from [`Network::history_start`], or from earlier, up to the block's own.
    pub history: BoundedVec<Header, ConstU32<MAX_HISTORY>>,
}

impl Checkpoint {
    /// Checks it, and starts a chain from it.
    pub fn start<S: Store<Detail = Detail>>(
        &self,
        store: S,
        limits: Limits,
    ) -> Result<Chain<S>, Error> {
        let oldest = self.height.saturating_add(1).saturating_sub(self.history.len() as u32);
        self.network.validate(oldest, self.height)?;
        Chain::start(store, limits, self.height, &self.history)
    }
}
