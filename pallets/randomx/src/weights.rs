//! The weights that a runtime supplies, one for each benchmark.

use frame_support::weights::Weight;

/// Each weight is one kind of work. A verifying call's is its own plus that of one hash.
pub trait WeightInfo {
    /// The `verify` call, without the hash.
    fn verify_hash() -> Weight;
    /// The `verify_monero_header` call, without the hash.
    fn verify_monero_header() -> Weight;
    /// One hash of the longest input, in light mode without huge pages, its cache being built.
    fn hash() -> Weight;
    /// The `add_key` call.
    fn add_key() -> Weight;
    /// The `remove_key` call.
    fn remove_key() -> Weight;
    /// The `retire_key` call, for a key that is in use.
    fn retire_key() -> Weight {
        // That reads and writes as many lists of keys, or more.
        Self::add_key().saturating_add(Self::remove_key())
    }
    /// Releasing a retired key's last user, which removes it.
    fn release_key() -> Weight {
        Self::retire_key()
    }
}

assay_pallet_common::weightless!(
    WeightInfo: verify_hash(), verify_monero_header(), hash(), add_key(), remove_key()
);
