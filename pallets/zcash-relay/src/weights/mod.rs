//! The pallet's weights. Both relays have the same benchmarks.

mod measured;

pub use measured::SubstrateWeight;
pub use pallet_relay::{WeightInfo, Weightless};
