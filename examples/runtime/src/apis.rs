//! What a node may ask of the runtime.

use crate::*;
use alloc::vec;
use frame_support::{genesis_builder_helper, weights::Weight};
use pallet_sum_trie::{CompactProof, Footprint, ProvenClaim, Query, Root, Tally, TrieId};
use pallet_zcash_relay::{Confirmed, Hash, Height, Included, Known, Proof, Relay, Status};
use sp_core::OpaqueMetadata;
use sp_genesis_builder::{DEV_RUNTIME_PRESET, PresetId};
use sp_inherents::{CheckInherentsResult, InherentData};
use sp_runtime::{
    ApplyExtrinsicResult, DispatchError, ExtrinsicInclusionMode, traits::Block as BlockT,
};

#[cfg(feature = "runtime-benchmarks")]
frame_benchmarking::define_benchmarks!(
    [pallet_equihash, Equihash]
    [pallet_hash_chain, HashChain]
    [pallet_sum_trie, SumTrie]
    [pallet_snapshots, Snapshots]
    [pallet_zcash_relay, ZcashRelay]
    [crate::gate, Gate]
    [crate::payout, Payout]
);

sp_api::impl_runtime_apis! {
    impl sp_api::Core<Block> for Runtime {
        fn execute_block(block: <Block as BlockT>::LazyBlock) {
            Executive::execute_block(block);
        }

        fn initialize_block(header: &<Block as BlockT>::Header) -> ExtrinsicInclusionMode {
            Executive::initialize_block(header)
        }

        fn version() -> sp_version::RuntimeVersion {
            VERSION
        }
    }

    impl sp_api::Metadata<Block> for Runtime {
        fn metadata() -> OpaqueMetadata {
            OpaqueMetadata::new(Runtime::metadata().into())
        }

        fn metadata_at_version(version: u32) -> Option<OpaqueMetadata> {
            Runtime::metadata_at_version(version)
        }

        fn metadata_versions() -> Vec<u32> {
            Runtime::metadata_versions()
        }
    }

    impl sp_block_builder::BlockBuilder<Block> for Runtime {
        fn inherent_extrinsics(data: InherentData) -> Vec<<Block as BlockT>::Extrinsic> {
            data.create_extrinsics()
        }

        fn check_inherents(
            block: <Block as BlockT>::LazyBlock,
            data: InherentData,
        ) -> CheckInherentsResult {
            data.check_extrinsics(&block)
        }

        fn apply_extrinsic(extrinsic: <Block as BlockT>::Extrinsic) -> ApplyExtrinsicResult {
            Executive::apply_extrinsic(extrinsic)
        }

        fn finalize_block() -> <Block as BlockT>::Header {
            Executive::finalize_block()
        }
    }

    impl pallet_sum_trie::SumTrieApi<Block, Balance> for Runtime {
        fn prove(id: TrieId, query: Query) -> Result<ProvenClaim<CompactProof>, DispatchError> {
            SumTrie::prove(id, query)
        }

        fn root(id: TrieId) -> Result<Root, DispatchError> {
            SumTrie::root(id)
        }

        fn deposit_for(footprint: Footprint) -> Balance {
            SumTrie::deposit_for(footprint)
        }

        fn batch_weight(changes: u32, steps: Tally) -> Weight {
            SumTrie::batch_weight(changes, steps)
        }
    }

    impl pallet_zcash_relay::ZcashRelayApi<Block> for Runtime {
        fn confirm(proof: Proof) -> Result<Confirmed<Included>, DispatchError> {
            ZcashRelay::confirm_transaction(&proof)
        }

        fn batch_limit(height: Height) -> u32 {
            ZcashRelay::batch_limit(height)
        }

        fn last_known(ids: Vec<Hash>, lowest: Height) -> Option<Known> {
            ZcashRelay::last_known(&ids, lowest)
        }

        fn status() -> Option<Status> {
            ZcashRelay::status()
        }
    }

    impl sp_genesis_builder::GenesisBuilder<Block> for Runtime {
        fn preset_names() -> Vec<PresetId> {
            vec![DEV_RUNTIME_PRESET.into()]
        }

        fn get_preset(id: &Option<PresetId>) -> Option<Vec<u8>> {
            let defaults = |id: &PresetId| (id == DEV_RUNTIME_PRESET).then(|| b"{}".into());
            genesis_builder_helper::get_preset::<RuntimeGenesisConfig>(id, defaults)
        }

        fn build_state(json: Vec<u8>) -> sp_genesis_builder::Result {
            genesis_builder_helper::build_state::<RuntimeGenesisConfig>(json)
        }
    }

    #[cfg(feature = "runtime-benchmarks")]
    impl frame_benchmarking::Benchmark<Block> for Runtime {
        fn benchmark_metadata(
            extra: bool,
        ) -> (Vec<frame_benchmarking::BenchmarkList>, Vec<frame_support::traits::StorageInfo>) {
            use frame_benchmarking::BenchmarkList;
            use frame_support::traits::StorageInfoTrait;

            let mut list = Vec::<BenchmarkList>::new();
            list_benchmarks!(list, extra);
            (list, AllPalletsWithSystem::storage_info())
        }

        fn dispatch_benchmark(
            config: frame_benchmarking::BenchmarkConfig,
        ) -> Result<Vec<frame_benchmarking::BenchmarkBatch>, alloc::string::String> {
            use frame_benchmarking::BenchmarkBatch;
            use frame_support::traits::WhitelistedStorageKeys;

            let whitelist = AllPalletsWithSystem::whitelisted_storage_keys();
            let params = (&config, &whitelist);
            let mut batches = Vec::<BenchmarkBatch>::new();
            add_benchmarks!(params, batches);
            Ok(batches)
        }
    }
}
