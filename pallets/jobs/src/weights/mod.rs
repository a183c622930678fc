//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// This pallet's own part of each call. The verifiers and the trie state theirs.
pub trait WeightInfo {
    /// The `create` call.
    fn create() -> Weight;
    /// Admitting and paying a new worker, for one share.
    fn credit() -> Weight;
    /// Receiving `s` of the longest Equihash shares, and holding them against the difficulty.
    fn equihash_shares(s: u32) -> Weight;
    /// Receiving `s` RandomX shares, and building their inputs.
    fn randomx_shares(s: u32) -> Weight;
    /// The `close` call.
    fn close() -> Weight;
    /// The last `clear` call of a job without workers.
    fn clear() -> Weight;
    /// Deleting `w` workers.
    fn clear_workers(w: u32) -> Weight;
    /// The `add_places` call.
    fn add_places() -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: create(), credit(), equihash_shares(u32), randomx_shares(u32), close(), clear(),
    clear_workers(u32), add_places()
);
