//! A small parachain with each of Assay's pallets that can run on one, and three of its own that use them.
//!
//! It has Aura and Cumulus, but no XCM: it drops the messages that it is sent.

#![cfg_attr(not(feature = "std"), no_std)]
#![recursion_limit = "256"]

extern crate alloc;

mod airdrop;
mod apis;
mod config;
mod gate;
mod genesis;
mod payout;
/// `assay-node benchmark calibrate` writes these.
mod weights {
    pub mod airdrop;
    pub mod gate;
    pub mod overhead;
    pub mod payout;
}

use alloc::{borrow::Cow, vec::Vec};
use sp_runtime::{AccountId32, MultiAddress, MultiSignature, generic, traits::BlakeTwo256};

type Balance = u128;
const UNIT: Balance = 1_000_000_000_000;

/// Weight reclaim must wrap all the others, to see all that they read.
type TxExtension = cumulus_pallet_weight_reclaim::StorageWeightReclaim<
    Runtime,
    pallet_call_limits::LimitCalls<Runtime, StockExtensions>,
>;
type StockExtensions = (
    frame_system::CheckNonZeroSender<Runtime>,
    frame_system::CheckSpecVersion<Runtime>,
    frame_system::CheckTxVersion<Runtime>,
    frame_system::CheckGenesis<Runtime>,
    frame_system::CheckMortality<Runtime>,
    frame_system::CheckNonce<Runtime>,
    frame_system::CheckWeight<Runtime>,
    pallet_transaction_payment::ChargeTransactionPayment<Runtime>,
);
type Address = MultiAddress<AccountId32, ()>;
type Extrinsic = generic::UncheckedExtrinsic<Address, RuntimeCall, MultiSignature, TxExtension>;
type Block = generic::Block<generic::Header<u32, BlakeTwo256>, Extrinsic>;
type Executive = frame_executive::Executive<
    Runtime,
    Block,
    frame_system::ChainContext<Runtime>,
    Runtime,
    AllPalletsWithSystem,
>;

#[sp_version::runtime_version]
const VERSION: sp_version::RuntimeVersion = sp_version::RuntimeVersion {
    spec_name: Cow::Borrowed("example"),
    impl_name: Cow::Borrowed("example"),
    authoring_version: 1,
    spec_version: 1,
    impl_version: 1,
    apis: apis::RUNTIME_API_VERSIONS,
    transaction_version: 1,
    system_version: 1,
};

sp_runtime::impl_opaque_keys! {
    pub struct SessionKeys {
        pub aura: Aura,
    }
}

frame_support::construct_runtime!(
    pub enum Runtime {
        System: frame_system = 0,
        ParachainSystem: cumulus_pallet_parachain_system = 1,
        Timestamp: pallet_timestamp = 2,
        ParachainInfo: parachain_info = 3,
        WeightReclaim: cumulus_pallet_weight_reclaim = 4,
        Aura: pallet_aura = 5,
        AuraExt: cumulus_pallet_aura_ext = 6,

        Balances: pallet_balances = 10,
        TransactionPayment: pallet_transaction_payment = 11,
        Sudo: pallet_sudo = 12,
        Utility: pallet_utility = 13,

        CallLimits: pallet_call_limits = 20,
        Equihash: pallet_equihash = 21,
        HashChain: pallet_hash_chain = 22,
        SumTrie: pallet_sum_trie = 23,
        Snapshots: pallet_snapshots = 24,
        ZcashRelay: pallet_zcash_relay = 25,

        Gate: gate = 30,
        Payout: payout = 31,
        Airdrop: airdrop = 32,
    }
);

cumulus_pallet_parachain_system::register_validate_block! {
    Runtime = Runtime,
    BlockExecutor = cumulus_pallet_aura_ext::BlockExecutor::<Runtime, Executive>,
}
