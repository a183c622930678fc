//! What the node and clients may ask of the runtime.

use crate::{
    AccountId, Aura, Balance, Block, BlockNumber, CallLimits, Executive, Grandpa, InherentDataExt,
    Jobs, MoneroRelay, Nonce, RandomX, Runtime, RuntimeGenesisConfig, SessionKeys, SumTrie, System,
    TransactionPayment, VERSION, ZcashRelay, genesis,
};
use alloc::vec::Vec;
use frame_support::{
    genesis_builder_helper,
    view_functions::{ViewFunctionDispatchError, ViewFunctionId},
    weights::Weight,
};
use pallet_jobs::{Job, JobId, Worker};
use pallet_sum_trie::{CompactProof, Footprint, ProvenClaim, Query, Root, Tally, TrieId};
use pallet_transaction_payment::{FeeDetails, RuntimeDispatchInfo};
use pallet_zcash_relay::{Confirmed, Hash, Height, Included, Known, Status};
use sp_consensus_aura::{SlotDuration, sr25519::AuthorityId as AuraId};
use sp_consensus_grandpa::{self as grandpa, OpaqueKeyOwnershipProof, SetId};
use sp_core::{OpaqueMetadata, crypto::KeyTypeId};
use sp_genesis_builder::PresetId;
use sp_inherents::{CheckInherentsResult, InherentData};
use sp_runtime::{
    ApplyExtrinsicResult, DispatchError, ExtrinsicInclusionMode,
    traits::{Block as BlockT, NumberFor},
    transaction_validity::{TransactionSource, TransactionValidity},
};
use sp_version::RuntimeVersion;

sp_api::impl_runtime_apis! {
    #[api_version(2)]
    impl pallet_randomx::RandomXApi<Block> for Runtime {
        fn active_keys() -> Vec<Vec<u8>> {
            RandomX::active_keys()
        }

        fn resident_key() -> Option<Vec<u8>> {
            RandomX::resident_key()
        }
    }

    impl pallet_sum_trie::SumTrieApi<Block, Balance> for Runtime {
        fn root(id: TrieId) -> Result<Root, DispatchError> {
            SumTrie::root(id)
        }

        fn prove(id: TrieId, query: Query) -> Result<ProvenClaim<CompactProof>, DispatchError> {
            SumTrie::prove(id, query)
        }

        fn batch_weight(changes: u32, steps: Tally) -> Weight {
            SumTrie::batch_weight(changes, steps)
        }

        fn deposit_for(footprint: Footprint) -> Balance {
            SumTrie::deposit_for(footprint)
        }
    }

    impl pallet_jobs::JobsApi<Block, AccountId, Balance, BlockNumber> for Runtime {
        fn job(id: JobId) -> Option<Job<AccountId, Balance, BlockNumber>> {
            Jobs::job(id)
        }

        fn worker(id: JobId, account: AccountId) -> Option<Worker> {
            Jobs::worker(id, &account)
        }

        fn workers(id: JobId) -> Vec<(AccountId, Worker)> {
            Jobs::workers(id)
        }

        fn deposit(max_workers: u32) -> Balance {
            Jobs::deposit_for(max_workers)
        }
    }

    impl pallet_zcash_relay::ZcashRelayApi<Block> for Runtime {
        fn status() -> Option<Status> {
            ZcashRelay::status()
        }

        fn last_known(ids: Vec<Hash>, lowest: Height) -> Option<Known> {
            ZcashRelay::last_known(&ids, lowest)
        }

        fn batch_limit(height: Height) -> u32 {
            ZcashRelay::batch_limit(height)
        }

        fn confirm(proof: pallet_zcash_relay::Proof) -> Result<Confirmed<Included>, DispatchError> {
            ZcashRelay::confirmation_of(&proof)
        }
    }

    impl pallet_monero_relay::MoneroRelayApi<Block> for Runtime {
        fn status() -> Option<Status> {
            MoneroRelay::status()
        }

        fn last_known(ids: Vec<Hash>, lowest: Height) -> Option<Known> {
            MoneroRelay::last_known(&ids, lowest)
        }

        fn batch_limit(height: Height) -> u32 {
            MoneroRelay::batch_limit(height)
        }

        fn confirm(proof: pallet_monero_relay::Proof) -> Result<Confirmed<pallet_monero_relay::Included>, DispatchError> {
            MoneroRelay::confirmation_of(&proof)
        }
    }

    impl frame_support::view_functions::runtime_api::RuntimeViewFunction<Block> for Runtime {
        fn execute_view_function(
            id: ViewFunctionId,
            input: Vec<u8>,
        ) -> Result<Vec<u8>, ViewFunctionDispatchError> {
            Self::execute_view_function(id, input)
        }
    }

    impl sp_api::Core<Block> for Runtime {
        fn version() -> RuntimeVersion {
            VERSION
        }

        fn initialize_block(header: &<Block as BlockT>::Header) -> ExtrinsicInclusionMode {
            Executive::initialize_block(header)
        }

        fn execute_block(block: <Block as BlockT>::LazyBlock) {
            Executive::execute_block(block);
        }
    }

    impl sp_block_builder::BlockBuilder<Block> for Runtime {
        fn inherent_extrinsics(inherents: InherentData) -> Vec<<Block as BlockT>::Extrinsic> {
            inherents.create_extrinsics()
        }

        fn check_inherents(
            block: <Block as BlockT>::LazyBlock,
            inherents: InherentData,
        ) -> CheckInherentsResult {
            inherents.check_extrinsics(&block)
        }

        fn apply_extrinsic(extrinsic: <Block as BlockT>::Extrinsic) -> ApplyExtrinsicResult {
            Executive::apply_extrinsic(extrinsic)
        }

        fn finalize_block() -> <Block as BlockT>::Header {
            Executive::finalize_block()
        }
    }

    impl sp_transaction_pool::runtime_api::TaggedTransactionQueue<Block> for Runtime {
        fn validate_transaction(
            source: TransactionSource,
            extrinsic: <Block as BlockT>::Extrinsic,
            at: <Block as BlockT>::Hash,
        ) -> TransactionValidity {
            Executive::validate_transaction(source, extrinsic, at)
        }
    }

    impl sp_api::Metadata<Block> for Runtime {
        fn metadata_versions() -> Vec<u32> {
            Self::metadata_versions()
        }

        fn metadata_at_version(version: u32) -> Option<OpaqueMetadata> {
            Self::metadata_at_version(version)
        }

        fn metadata() -> OpaqueMetadata {
            OpaqueMetadata::new(Self::metadata().into())
        }
    }

    impl sp_genesis_builder::GenesisBuilder<Block> for Runtime {
        fn preset_names() -> Vec<PresetId> {
            genesis::preset_names()
        }

        fn get_preset(id: &Option<PresetId>) -> Option<Vec<u8>> {
            genesis_builder_helper::get_preset::<RuntimeGenesisConfig>(id, genesis::preset)
        }

        fn build_state(json: Vec<u8>) -> sp_genesis_builder::Result {
            genesis_builder_helper::build_state::<RuntimeGenesisConfig>(json)
        }
    }

    impl sp_consensus_aura::AuraApi<Block, AuraId> for Runtime {
        fn authorities() -> Vec<AuraId> {
            pallet_aura::Authorities::<Self>::get().into()
        }

        fn slot_duration() -> SlotDuration {
            SlotDuration::from_millis(Aura::slot_duration())
        }
    }

    impl grandpa::GrandpaApi<Block> for Runtime {
        fn current_set_id() -> SetId {
            Grandpa::current_set_id()
        }

        fn grandpa_authorities() -> grandpa::AuthorityList {
            Grandpa::grandpa_authorities()
        }

        fn generate_key_ownership_proof(
            _set: SetId,
            _offender: grandpa::AuthorityId,
        ) -> Option<OpaqueKeyOwnershipProof> {
            None
        }

        fn submit_report_equivocation_unsigned_extrinsic(
            _equivocation: grandpa::EquivocationProof<<Block as BlockT>::Hash, NumberFor<Block>>,
            _ownership: OpaqueKeyOwnershipProof,
        ) -> Option<()> {
            None
        }
    }

    impl sp_session::SessionKeys<Block> for Runtime {
        fn generate_session_keys(
            owner: Vec<u8>,
            seed: Option<Vec<u8>>,
        ) -> sp_session::OpaqueGeneratedSessionKeys {
            SessionKeys::generate(&owner, seed).into()
        }

        fn decode_session_keys(keys: Vec<u8>) -> Option<Vec<(Vec<u8>, KeyTypeId)>> {
            SessionKeys::decode_into_raw_public_keys(&keys)
        }
    }

    impl frame_system_rpc_runtime_api::AccountNonceApi<Block, AccountId, Nonce> for Runtime {
        fn account_nonce(who: AccountId) -> Nonce {
            System::account_nonce(who)
        }
    }

    impl pallet_transaction_payment_rpc_runtime_api::TransactionPaymentApi<Block, Balance> for Runtime {
        fn query_info(extrinsic: <Block as BlockT>::Extrinsic, len: u32) -> RuntimeDispatchInfo<Balance> {
            let len = CallLimits::length_of(&extrinsic.function, len).unwrap_or(len);
            TransactionPayment::query_info(extrinsic, len)
        }

        fn query_fee_details(extrinsic: <Block as BlockT>::Extrinsic, len: u32) -> FeeDetails<Balance> {
            let len = CallLimits::length_of(&extrinsic.function, len).unwrap_or(len);
            TransactionPayment::query_fee_details(extrinsic, len)
        }

        fn query_weight_to_fee(weight: Weight) -> Balance {
            TransactionPayment::weight_to_fee(weight)
        }

        fn query_length_to_fee(len: u32) -> Balance {
            TransactionPayment::length_to_fee(len)
        }
    }

    #[cfg(feature = "runtime-benchmarks")]
    impl frame_benchmarking::Benchmark<Block> for Runtime {
        fn benchmark_metadata(
            extra: bool,
        ) -> (Vec<frame_benchmarking::BenchmarkList>, Vec<frame_support::traits::StorageInfo>) {
            crate::benchmarks::list(extra)
        }

        fn dispatch_benchmark(
            config: frame_benchmarking::BenchmarkConfig,
        ) -> Result<Vec<frame_benchmarking::BenchmarkBatch>, alloc::string::String> {
            crate::benchmarks::run(config)
        }
    }

    #[cfg(feature = "try-runtime")]
    impl frame_try_runtime::TryRuntime<Block> for Runtime {
        fn on_runtime_upgrade(checks: frame_try_runtime::UpgradeCheckSelect) -> (Weight, Weight) {
            let used = Executive::try_runtime_upgrade(checks).expect("the upgrade's checks failed");
            (used, crate::config::BlockWeights::get().max_block)
        }

        fn execute_block(
            block: <Block as BlockT>::LazyBlock,
            checks_state_root: bool,
            checks_signatures: bool,
            try_state: frame_try_runtime::TryStateSelect,
        ) -> Weight {
            Executive::try_execute_block(block, checks_state_root, checks_signatures, try_state)
                .expect("the block's checks failed")
        }
    }
}
