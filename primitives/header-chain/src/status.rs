//! What a relay tells of itself.

use crate::{Chain, Hash, Height, Store};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, Encode};
use scale_info::TypeInfo;

/// What a network is called, such as `mainnet`. A relayer holds it against its source's.
pub type NetworkName = BoundedVec<u8, ConstU32<16>>;

/// Where a relay stands.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Status {
    /// The network that it follows.
    pub network: NetworkName,
    /// The tip's height.
    pub height: Height,
    /// The tip's hash.
    pub hash: Hash,
    /// The tip's time, in seconds since 1970.
    pub time: u64,
    /// The height of the last block that no fork can replace.
    pub final_height: Height,
    /// The height of the oldest block whose transactions can be proved.
    pub first_height: Height,
}

impl<S: Store> Chain<S> {
    /// Where it stands, as a chain of `network`.
    pub fn status(&mut self, network: NetworkName) -> Status {
        let tip = self.tip();
        Status {
            network,
            height: self.state.height,
            hash: tip.id,
            time: tip.time,
            final_height: self.state.final_height,
            first_height: self.state.first_height(),
        }
    }
}
