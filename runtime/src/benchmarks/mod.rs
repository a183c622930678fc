//! The benchmarks in the second Wasm blob.

mod overhead;

use crate::*;
use alloc::{format, string::String, vec::Vec};
use codec::Encode;
use frame_benchmarking::{BenchmarkBatch, BenchmarkConfig, BenchmarkList};
use frame_support::{
    storage::unhashed,
    traits::{StorageInfo, StorageInfoTrait, WhitelistedStorageKeys},
};

type SystemCalls = frame_system_benchmarking::Pallet<Runtime>;
type Overhead = overhead::Pallet<Runtime>;

impl frame_system_benchmarking::Config for Runtime {}

impl pallet_validator_set::BenchmarkHelper<SessionKeys> for Runtime {
    fn generate_keys(owner: &[u8]) -> (SessionKeys, Vec<u8>) {
        // Random keys would lie elsewhere in the state trie each time, and give another proof size.
        const KEYS_MADE: &[u8] = b"benchmark keys";
        let number: u32 = unhashed::get_or_default(KEYS_MADE);
        unhashed::put(KEYS_MADE, &(number + 1));
        let seed = format!("0x{number:064x}");
        let generated = SessionKeys::generate(owner, Some(seed.into_bytes()));
        (generated.keys, generated.proof.encode())
    }
}

frame_benchmarking::define_benchmarks!(
    [overhead, Overhead]
    [frame_system, SystemCalls]
    [pallet_balances, Balances]
    [pallet_grandpa, Grandpa]
    [pallet_sudo, Sudo]
    [pallet_timestamp, Timestamp]
    [pallet_utility, Utility]
    [pallet_equihash, Equihash]
    [pallet_randomx, RandomX]
    [pallet_hash_chain, HashChain]
    [pallet_sum_trie, SumTrie]
    [pallet_jobs, Jobs]
    [pallet_validator_set, ValidatorSet]
    [pallet_call_limits, CallLimits]
    [pallet_zcash_relay, ZcashRelay]
    [pallet_monero_relay, MoneroRelay]
    [pallet_snapshots, Snapshots]
);

pub fn list(extra: bool) -> (Vec<BenchmarkList>, Vec<StorageInfo>) {
    let mut list = Vec::new();
    list_benchmarks!(list, extra);
    (list, AllPalletsWithSystem::storage_info())
}

pub fn run(config: BenchmarkConfig) -> Result<Vec<BenchmarkBatch>, String> {
    let whitelist = AllPalletsWithSystem::whitelisted_storage_keys();
    let params = (&config, &whitelist);
    let mut batches = Vec::new();
    add_benchmarks!(params, batches);
    Ok(batches)
}
