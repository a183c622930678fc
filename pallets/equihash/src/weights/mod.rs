//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// Each weight is one kind of work. A call's is its own plus that of one solution.
pub trait WeightInfo {
    /// The `verify` call, without checking the solution.
    fn verify_solution() -> Weight;
    /// The `verify_zcash_header` call, without checking the solution.
    fn verify_zcash_header() -> Weight;
    /// A solution of 32 leaves to the slowest input, through the configured verifier.
    fn native_k5() -> Weight;
    /// Checking a solution of 128 leaves through the configured verifier.
    fn native_k7() -> Weight;
    /// Checking a solution of 512 leaves through the configured verifier.
    fn native_k9() -> Weight;
    /// A Zcash header's solution, through the configured verifier.
    fn native_zcash() -> Weight;
    /// A solution of 32 leaves to the slowest input, in Wasm.
    fn wasm_k5() -> Weight;
    /// Checking a solution of 128 leaves in Wasm.
    fn wasm_k7() -> Weight;
    /// Checking a solution of 512 leaves in Wasm.
    fn wasm_k9() -> Weight;
    /// A Zcash header's solution, in Wasm.
    fn wasm_zcash() -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: verify_solution(), verify_zcash_header(), native_k5(), native_k7(), native_k9(),
    native_zcash(), wasm_k5(), wasm_k7(), wasm_k9(), wasm_zcash()
);
