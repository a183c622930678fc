//! The pallet's weights, one for each benchmark.

mod measured;

use core::marker::PhantomData;
use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// Each is for the most validators.
pub trait WeightInfo {
    /// The `add_validator` call.
    fn add_validator() -> Weight;
    /// The `remove_validator` call.
    fn remove_validator() -> Weight;
    /// The `rotate_keys` call.
    fn rotate_keys() -> Weight;
    /// The `force_change` call.
    fn force_change() -> Weight;
    /// Starting a session with a forced change.
    fn start_session() -> Weight;
    /// Making the authorities of a chain its first validators.
    fn adopt_founders() -> Weight;
    /// The session pallet's `set_keys` call.
    fn set_keys() -> Weight;
    /// The session pallet's `purge_keys` call.
    fn purge_keys() -> Weight;
}

/// The session pallet's weights. The SDK's benchmarks for them need a staking pallet.
pub struct SessionWeights<Measured>(PhantomData<Measured>);

impl<Measured: WeightInfo> pallet_session::WeightInfo for SessionWeights<Measured> {
    fn set_keys() -> Weight {
        Measured::set_keys()
    }

    fn purge_keys() -> Weight {
        Measured::purge_keys()
    }
}

assay_pallet_support::weightless!(
    WeightInfo: add_validator(), remove_validator(), rotate_keys(), force_change(), start_session(),
    adopt_founders(), set_keys(), purge_keys()
);
