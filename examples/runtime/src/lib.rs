//! The least runtime that executes blocks with Assay's pallets. A real one adds consensus and fees.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod apis;
mod config;
mod gate;
mod payout;

use alloc::{borrow::Cow, vec::Vec};
use sp_runtime::{AccountId32, MultiAddress, MultiSignature, generic, traits::BlakeTwo256};

type Balance = u128;
type Checks = (
    frame_system::CheckGenesis<Runtime>,
    frame_system::CheckNonce<Runtime>,
    frame_system::CheckWeight<Runtime>,
);
type Extrinsic =
    generic::UncheckedExtrinsic<MultiAddress<AccountId32, ()>, RuntimeCall, MultiSignature, Checks>;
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

frame_support::construct_runtime!(
    pub enum Runtime {
        System: frame_system = 0,
        Balances: pallet_balances = 1,
        Equihash: pallet_equihash = 2,
        HashChain: pallet_hash_chain = 3,
        SumTrie: pallet_sum_trie = 4,
        Gate: gate = 5,
        Timestamp: pallet_timestamp = 6,
        ZcashRelay: pallet_zcash_relay = 7,
        Payout: payout = 8,
        Snapshots: pallet_snapshots = 9,
    }
);
