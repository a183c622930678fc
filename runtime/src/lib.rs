//! The Assay runtime: a solo chain with Aura and GRANDPA, which runs all of Assay's pallets.

#![cfg_attr(not(feature = "std"), no_std)]
#![recursion_limit = "256"]
// The SDK's macros make many public items without docs.
#![allow(missing_docs)]

extern crate alloc;

mod apis;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarks;
#[cfg(feature = "std")]
mod calls;
pub mod config;
pub mod genesis;
#[cfg(feature = "std")]
mod signing;
pub mod weights;

use alloc::{borrow::Cow, vec::Vec};
pub use apis::*;
use sp_runtime::{AccountId32, MultiAddress, MultiSignature, generic, traits::BlakeTwo256};
use sp_version::RuntimeVersion;
#[cfg(feature = "std")]
pub use {
    calls::{all_calls, own_calls, own_pallets},
    signing::{extensions, sign},
};

#[cfg(feature = "std")]
include!(concat!(env!("OUT_DIR"), "/wasm_binary.rs"));

/// The runtime with its benchmarks and the `TryRuntime` API. It never goes on chain.
#[cfg(feature = "std")]
pub mod with_benchmarks {
    include!(concat!(env!("OUT_DIR"), "/benchmark_wasm_binary.rs"));
}

#[sp_version::runtime_version]
pub const VERSION: RuntimeVersion = RuntimeVersion {
    spec_name: Cow::Borrowed("assay"),
    impl_name: Cow::Borrowed("assay"),
    authoring_version: 1,
    spec_version: 3,
    impl_version: 1,
    apis: RUNTIME_API_VERSIONS,
    transaction_version: 2,
    system_version: 1,
};

pub type AccountId = AccountId32;
pub type Balance = u128;
pub type BlockNumber = u32;
pub type Nonce = u32;
pub type Header = generic::Header<BlockNumber, BlakeTwo256>;
pub type Block = generic::Block<Header, UncheckedExtrinsic>;
/// A block as the node sees it, which outlasts any change to the runtime's calls.
pub type OpaqueBlock = generic::Block<Header, sp_runtime::OpaqueExtrinsic>;
pub type UncheckedExtrinsic = generic::UncheckedExtrinsic<
    MultiAddress<AccountId, ()>,
    RuntimeCall,
    MultiSignature,
    TxExtension,
>;

/// Clients see only the stock extensions, and so can sign without being configured.
pub type TxExtension = pallet_call_limits::LimitCalls<Runtime, StockExtensions>;

pub type StockExtensions = (
    frame_system::CheckNonZeroSender<Runtime>,
    frame_system::CheckSpecVersion<Runtime>,
    frame_system::CheckTxVersion<Runtime>,
    frame_system::CheckGenesis<Runtime>,
    frame_system::CheckMortality<Runtime>,
    frame_system::CheckNonce<Runtime>,
    frame_system::CheckWeight<Runtime>,
    pallet_transaction_payment::ChargeTransactionPayment<Runtime>,
    frame_metadata_hash_extension::CheckMetadataHash<Runtime>,
);

pub type Executive = frame_executive::Executive<
    Runtime,
    Block,
    frame_system::ChainContext<Runtime>,
    Runtime,
    AllPalletsWithSystem,
>;

sp_runtime::impl_opaque_keys! {
    pub struct SessionKeys {
        pub aura: Aura,
        pub grandpa: Grandpa,
    }
}

#[frame_support::runtime]
mod runtime {
    #[runtime::runtime]
    #[runtime::derive(
        RuntimeCall,
        RuntimeEvent,
        RuntimeError,
        RuntimeOrigin,
        RuntimeFreezeReason,
        RuntimeHoldReason,
        RuntimeTask,
        RuntimeViewFunction
    )]
    pub struct Runtime;

    #[runtime::pallet_index(0)]
    pub type System = frame_system;
    #[runtime::pallet_index(1)]
    pub type Timestamp = pallet_timestamp;
    #[runtime::pallet_index(2)]
    pub type Aura = pallet_aura;
    #[runtime::pallet_index(3)]
    pub type Grandpa = pallet_grandpa;
    #[runtime::pallet_index(4)]
    pub type Balances = pallet_balances;
    #[runtime::pallet_index(5)]
    pub type TransactionPayment = pallet_transaction_payment;
    #[runtime::pallet_index(6)]
    pub type Sudo = pallet_sudo;
    #[runtime::pallet_index(7)]
    pub type Utility = pallet_utility;
    #[runtime::pallet_index(8)]
    pub type Session = pallet_session;

    #[runtime::pallet_index(20)]
    pub type Equihash = pallet_equihash;
    #[runtime::pallet_index(21)]
    pub type RandomX = pallet_randomx;
    #[runtime::pallet_index(22)]
    pub type HashChain = pallet_hash_chain;
    #[runtime::pallet_index(23)]
    pub type SumTrie = pallet_sum_trie;
    #[runtime::pallet_index(24)]
    pub type Jobs = pallet_jobs;
    #[runtime::pallet_index(25)]
    pub type ValidatorSet = pallet_validator_set;
    #[runtime::pallet_index(26)]
    pub type CallLimits = pallet_call_limits;
    #[runtime::pallet_index(27)]
    pub type ZcashRelay = pallet_zcash_relay;
    #[runtime::pallet_index(28)]
    pub type MoneroRelay = pallet_monero_relay<Instance1>;
    #[runtime::pallet_index(29)]
    pub type Snapshots = pallet_snapshots;
}
