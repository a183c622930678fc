//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// Each prices one count of a [`CallSize`](crate::CallSize), for the calls that are costliest by it.
pub trait WeightInfo {
    /// Copying, hashing and storing `b` encoded bytes.
    fn carry_bytes(b: u32) -> Weight;
    /// Decoding and measuring a call that takes `b` bytes once it is decoded.
    fn decode_bytes(b: u32) -> Weight;
    /// Decoding and measuring a call of `a` allocations.
    fn allocate(a: u32) -> Weight;
    /// Weighing `b` bytes of decoded calls, once.
    fn weigh_bytes(b: u32) -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: carry_bytes(u32), decode_bytes(u32), allocate(u32), weigh_bytes(u32)
);
