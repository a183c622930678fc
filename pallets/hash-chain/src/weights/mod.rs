//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// The call's weight is its own plus that of its iterations.
pub trait WeightInfo {
    /// The `verify` call, for `s` segments of one iteration each.
    fn verify_chain(s: u32) -> Weight;
    /// One segment of `i` iterations, through the configured verifier.
    fn native_iterations(i: u32) -> Weight;
    /// Four even segments of `i` iterations in all, through the configured verifier.
    fn native_parallel_iterations(i: u32) -> Weight;
    /// One segment of `i` iterations, in Wasm.
    fn wasm_iterations(i: u32) -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: verify_chain(u32), native_iterations(u32), native_parallel_iterations(u32),
    wasm_iterations(u32)
);
