//! The weights that a runtime supplies, one for each benchmark.

use frame_support::weights::Weight;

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
    fn retire_key() -> Weight {
        // That reads and writes as many lists of keys, or more.
        Self::add_key().saturating_add(Self::remove_key())
    }
    /// Releasing a retired key's last user, which removes it.
    fn release_key() -> Weight {
        Self::retire_key()
    }
    /// The `verify_batch` call for `n` proofs, without the hashes.
    fn verify_batch(n: u32) -> Weight {
        Self::verify_hash().saturating_mul(n.max(1).into())
    }
    /// `n` hashes as in [`Self::hash`], on the threads that the reference machine's profile states.
    fn hash_batch_v1(n: u32) -> Weight {
        Self::hash().saturating_mul(n.into())
    }
    /// The same for v2.
    fn hash_batch_v2(n: u32) -> Weight {
        // A weight file that lacks this one has the reference library's v1, which is slower than Assay's v2.
        Self::hash().saturating_mul(n.into())
    }
    /// `n` v1 hashes on those threads, with the key's dataset.
    fn resident_batch_v1(n: u32) -> Weight {
        Self::hash_batch_v1(n)
    }
    /// The same for v2.
    fn resident_batch_v2(n: u32) -> Weight {
        Self::hash_batch_v2(n)
    }
    /// The `set_resident_key` call.
    fn set_resident_key() -> Weight {
        // That too reads two items and writes them.
        Self::add_key()
    }
    /// The `clear_resident_key` call.
    fn clear_resident_key() -> Weight {
        Self::set_resident_key()
    }
    /// The `enable_v2` call.
    fn enable_v2() -> Weight {
        Self::set_resident_key()
    }
}

assay_pallet_common::weightless!(
    WeightInfo: verify_hash(), verify_monero_header(), hash(), add_key(), remove_key()
);
