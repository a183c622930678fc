//! The pallet's weights, one for each benchmark.

mod measured;

use frame_support::weights::Weight;
pub use measured::SubstrateWeight;

/// Each weight is one kind of work. A verifying call's is its own plus that of its hashes.
pub trait WeightInfo {
    /// The `verify` call, without the hash.
    fn verify_hash() -> Weight;
    /// The `verify_monero_header` call, without the hash.
    fn verify_monero_header() -> Weight;
    /// One v1 hash of the longest input, in light mode without huge pages, its cache being built.
    fn hash() -> Weight;
    /// The `add_key` call.
    fn add_key() -> Weight;
    /// The `remove_key` call.
    fn remove_key() -> Weight;
    /// The `retire_key` call, for a key that is in use.
    fn retire_key() -> Weight;
    /// Releasing a retired key's last user, which removes it.
    fn release_key() -> Weight;
    /// The `verify_batch` call for `n` proofs, without the hashes.
    fn verify_batch(n: u32) -> Weight;
    /// `n` hashes as in [`Self::hash`], on the threads that the reference machine's profile states.
    fn hash_batch_v1(n: u32) -> Weight;
    /// `n` v2 hashes in light mode, on those threads.
    fn hash_batch_v2(n: u32) -> Weight;
    /// `n` v1 hashes on those threads, with the key's dataset.
    fn resident_batch_v1(n: u32) -> Weight;
    /// `n` v2 hashes on those threads, with the key's dataset.
    fn resident_batch_v2(n: u32) -> Weight;
    /// The `set_resident_key` call.
    fn set_resident_key() -> Weight;
    /// The `clear_resident_key` call.
    fn clear_resident_key() -> Weight;
    /// The `enable_v2` call.
    fn enable_v2() -> Weight;
}

assay_pallet_support::weightless!(
    WeightInfo: verify_hash(), verify_monero_header(), hash(), add_key(), remove_key(),
    retire_key(), release_key(), verify_batch(u32), hash_batch_v1(u32), hash_batch_v2(u32),
    resident_batch_v1(u32), resident_batch_v2(u32), set_resident_key(), clear_resident_key(),
    enable_v2()
);
