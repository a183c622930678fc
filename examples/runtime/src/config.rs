//! Each pallet's configuration.

use crate::*;
use frame_support::{
    derive_impl,
    dispatch::DispatchClass,
    parameter_types,
    traits::{ConstU32, ConstU128},
    weights::{
        Weight,
        constants::{RocksDbWeight, WEIGHT_REF_TIME_PER_SECOND},
    },
};
use frame_system::limits;
use sp_runtime::Perbill;

const UNIT: Balance = 1_000_000_000_000;
const MAX_BLOCK_WEIGHT: Weight = Weight::from_parts(WEIGHT_REF_TIME_PER_SECOND, u64::MAX);

parameter_types! {
    pub const Version: sp_version::RuntimeVersion = VERSION;
    pub const MaxBatchWeight: Weight = Weight::from_parts(250_000_000_000, 2 << 20);
    pub BlockWeights: limits::BlockWeights = limits::BlockWeights::builder()
        .for_class(DispatchClass::non_mandatory(), |class| class.max_total = Some(MAX_BLOCK_WEIGHT))
        .avg_block_initialization(Perbill::from_percent(5))
        .build_or_panic();
}

#[derive_impl(frame_system::config_preludes::SolochainDefaultConfig)]
impl frame_system::Config for Runtime {
    type Block = Block;
    type Version = Version;
    type AccountData = pallet_balances::AccountData<Balance>;
    type BlockWeights = BlockWeights;
    type DbWeight = RocksDbWeight;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Runtime {
    type Balance = Balance;
    // A payout of one zatoshi must be able to open the shop's account.
    type ExistentialDeposit = ConstU128<1>;
    type AccountStore = System;
}

impl pallet_equihash::Config for Runtime {
    type Verifier = pallet_equihash::InWasm;
    type WeightInfo = pallet_equihash::SubstrateWeight<Self>;
}

impl pallet_hash_chain::Config for Runtime {
    type Verifier = pallet_hash_chain::InWasm;
    type MaxIterations = ConstU32<100_000>;
    type WeightInfo = pallet_hash_chain::SubstrateWeight<Self>;
}

impl pallet_sum_trie::Config for Runtime {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type TrieDeposit = ConstU128<{ UNIT / 10 }>;
    type PageDeposit = ConstU128<{ UNIT / 1_000 }>;
    type ByteDeposit = ConstU128<{ UNIT / 100_000 }>;
    type MaxBatchChanges = ConstU32<1_024>;
    type MaxBatchWeight = MaxBatchWeight;
    type MaxDestroyPages = ConstU32<128>;
    type MaxProofLength = ConstU32<{ 16 << 10 }>;
    type WeightInfo = pallet_sum_trie::SubstrateWeight<Self>;
}

impl gate::Config for Runtime {
    type Equihash = Equihash;
    type WeightInfo = gate::Unmeasured;
}

#[derive_impl(pallet_timestamp::config_preludes::TestDefaultConfig)]
impl pallet_timestamp::Config for Runtime {}

impl pallet_snapshots::Config for Runtime {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type Clock = Timestamp;
    type Proofs = SumTrie;
    type SeriesDeposit = ConstU128<{ UNIT / 10 }>;
    type SnapshotDeposit = ConstU128<{ UNIT / 100 }>;
    type ByteDeposit = ConstU128<{ UNIT / 10_000 }>;
    type WeightInfo = pallet_snapshots::SubstrateWeight<Self>;
}

impl pallet_zcash_relay::Config for Runtime {
    type Protocol = pallet_zcash_relay::Zcash<Equihash>;
    type Clock = Timestamp;
    type AdminOrigin = frame_system::EnsureRoot<AccountId32>;
    type KeptHeaders = ConstU32<10_000>;
    type MaxForkDepth = ConstU32<300>;
    type MaxForkHeaders = ConstU32<600>;
    type MaxBatchHeaders = ConstU32<400>;
    type FreeHeaders = ConstU32<16>;
    type WeightInfo = pallet_zcash_relay::SubstrateWeight<Self>;
}

parameter_types! {
    /// Pays to the hash of a public key.
    pub const ShopScript: &'static [u8] = b"\x76\xa9\x14a key's hash, twenty\x88\xac";
    pub const Shop: AccountId32 = AccountId32::new([1; 32]);
}

impl payout::Config for Runtime {
    type Zcash = ZcashRelay;
    type Clock = Timestamp;
    type Currency = Balances;
    type Script = ShopScript;
    type Payee = Shop;
    type WeightInfo = payout::Unmeasured;
}

#[cfg(test)]
mod tests {
    use super::*;
    use pallet_zcash_relay::{Confirmed, Included, Output};

    #[test]
    fn one_zatoshi_is_paid_to_a_shop_that_has_nothing_yet() {
        let output = Output { index: 0, amount: 1, script: ShopScript::get().into() };
        let what = Included { txid: [0; 32], output: Some(output) };
        let confirmed = Confirmed { what, height: 0, confirmations: u32::MAX, tip_time: 0 };
        sp_io::TestExternalities::default().execute_with(|| {
            assert_eq!(Payout::pay(confirmed), Ok(()));
            assert_eq!(Balances::free_balance(Shop::get()), 1);
        });
    }
}
