//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// Each is measured with the longest label and asset.
pub trait WeightInfo {
    /// The `open` call.
    fn open() -> Weight;
    /// The `publish` call.
    fn publish() -> Weight;
    /// The `prune` call.
    fn prune() -> Weight;
    /// The `close` call.
    fn close() -> Weight;
    /// The `verify` call, for the shortest proof. The sum trie pallet states the weight of the proof itself.
    fn verify_published() -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: open(), publish(), prune(), close(), verify_published()
);
