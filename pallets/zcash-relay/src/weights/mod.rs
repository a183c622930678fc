//! The pallet's weights. Both relays have the same benchmarks.

mod measured;

pub use assay_pallet_relay::{WeightInfo, Weightless};
pub use measured::SubstrateWeight;
