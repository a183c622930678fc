//! The kind of work that each of Assay's benchmarks measures, by which its time is scaled.

use assay_reference::Kind::{self, Carrying, Equihash, HashChain, RandomxHash, Wasm};

pub const KINDS_FILE: &str = file!();

/// Each pallet's benchmarks of one kind.
#[rustfmt::skip]
const DECLARED: &[(&str, Kind, &[&str])] = &[
    ("pallet_call_limits", Carrying, &["carry_bytes"]),
    ("pallet_call_limits", Wasm, &["decode_bytes", "allocate", "weigh_bytes"]),
    ("pallet_equihash", Equihash, &["native_k5", "native_k7", "native_k9", "native_zcash"]),
    ("pallet_equihash", Wasm, &["wasm_k5", "wasm_k7", "wasm_k9", "wasm_zcash"]),
    ("pallet_equihash", Wasm, &["verify_solution", "verify_zcash_header"]),
    ("pallet_hash_chain", Carrying, &["verify_chain"]),
    ("pallet_hash_chain", HashChain, &["native_iterations", "native_parallel_iterations"]),
    ("pallet_hash_chain", Wasm, &["wasm_iterations"]),
    ("pallet_jobs", Wasm, &["create", "add_places", "close", "clear", "clear_workers"]),
    ("pallet_jobs", Wasm, &["credit", "equihash_shares", "randomx_shares"]),
    ("pallet_monero_relay", Wasm, &["start", "schedule_era", "submit", "confirm", "confirm_payment"]),
    ("pallet_monero_relay", Wasm, &["check_headers", "read_pages", "write_pages", "fork_headers"]),
    ("pallet_randomx", RandomxHash, &["hash", "hash_batch_v1", "hash_batch_v2"]),
    ("pallet_randomx", RandomxHash, &["resident_batch_v1", "resident_batch_v2"]),
    ("pallet_randomx", Wasm, &["verify_hash", "verify_monero_header", "verify_batch"]),
    ("pallet_randomx", Wasm, &["set_resident_key", "clear_resident_key", "enable_v2"]),
    ("pallet_randomx", Wasm, &["add_key", "remove_key", "retire_key", "release_key"]),
    ("pallet_snapshots", Wasm, &["open", "publish", "prune", "close", "verify_published"]),
    ("pallet_sum_trie", Carrying, &["proof_bytes", "witness_bytes"]),
    ("pallet_sum_trie", Wasm, &["batch_witnessed", "witness_steps"]),
    ("pallet_sum_trie", Wasm, &["create", "update", "remove", "batch", "seal", "destroy"]),
    ("pallet_sum_trie", Wasm, &["sort_changes", "verify_proof", "visit_nodes", "read_pages", "write_pages"]),
    ("pallet_validator_set", Wasm, &["add_validator", "remove_validator", "rotate_keys", "force_change"]),
    ("pallet_validator_set", Wasm, &["start_session", "adopt_founders", "set_keys", "purge_keys"]),
    ("pallet_zcash_relay", Wasm, &["start", "schedule_era", "submit", "confirm", "confirm_payment"]),
    ("pallet_zcash_relay", Wasm, &["check_headers", "read_pages", "write_pages", "fork_headers"]),
];

/// Whether `name` is that of one of Assay's pallets.
pub fn is_own_pallet(name: &str) -> bool {
    DECLARED.iter().any(|(pallet, ..)| *pallet == name)
}

/// The kind that Assay declares for a benchmark. Any other counts as Wasm.
pub fn kind_of(pallet: &str, benchmark: &str) -> Option<Kind> {
    let mut of_pallet = DECLARED.iter().filter(|(name, ..)| *name == pallet);
    let (_, kind, _) = of_pallet.find(|(.., benchmarks)| benchmarks.contains(&benchmark))?;
    Some(*kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_declared_for_one_benchmark_of_one_pallet() {
        assert_eq!(kind_of("pallet_randomx", "hash"), Some(RandomxHash));
        assert_eq!(kind_of("pallet_jobs", "hash"), None);
        assert_eq!(kind_of("pallet_stranger", "hash"), None);
    }
}
