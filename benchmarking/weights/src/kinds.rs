//! The kind of work that each benchmark measures, by which its time is scaled.

use assay_reference::Kind;

/// All their benchmarks are Wasm.
const SDK_PALLETS: [&str; 8] = [
    "frame_system",
    "frame_system_extensions",
    "pallet_balances",
    "pallet_grandpa",
    "pallet_sudo",
    "pallet_timestamp",
    "pallet_transaction_payment",
    "pallet_utility",
];

/// Whether `name` is that of a pallet, and not one of the SDK's.
pub fn is_own_pallet(name: &str) -> bool {
    name.starts_with("pallet_") && !SDK_PALLETS.contains(&name)
}

pub fn kind_of(pallet: &str, benchmark: &str) -> Result<Kind, String> {
    let is_native = benchmark.starts_with("native_");
    match pallet {
        "pallet_equihash" if is_native => Ok(Kind::Equihash),
        "pallet_hash_chain" if is_native => Ok(Kind::HashChain),
        "pallet_randomx" if benchmark == "hash" => Ok(Kind::RandomxHash),
        "pallet_call_limits"
        | "pallet_equihash"
        | "pallet_hash_chain"
        | "pallet_jobs"
        | "pallet_randomx"
        | "pallet_sum_trie"
        | "pallet_validator_set"
            if !is_native =>
        {
            Ok(Kind::Wasm)
        }
        _ if SDK_PALLETS.contains(&pallet) => Ok(Kind::Wasm),
        _ => Err(format!("state the kind of work of {pallet}::{benchmark} in {}", file!())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pallet_or_host_function_is_not_taken_for_wasm() {
        assert_eq!(kind_of("pallet_jobs", "close"), Ok(Kind::Wasm));
        assert!(kind_of("pallet_jobs", "native_close").is_err());
        assert!(kind_of("pallet_new", "call").unwrap_err().contains("kinds.rs"));
    }
}
