//! The SDK's pallets: blocks and their limits, the relay chain, and fees.

use crate::*;
use cumulus_pallet_aura_ext::FixedVelocityConsensusHook;
use cumulus_pallet_parachain_system::{ParachainSetCode, RelayNumberMonotonicallyIncreases};
use frame_support::{
    derive_impl,
    dispatch::DispatchClass,
    parameter_types,
    traits::{ConstBool, ConstU8, ConstU32, ConstU64, ConstU128},
    weights::{
        ConstantMultiplier, Weight, WeightToFee,
        constants::{RocksDbWeight, WEIGHT_REF_TIME_PER_SECOND},
    },
};
use frame_system::limits;
use pallet_transaction_payment::{ConstFeeMultiplier, FungibleAdapter, Multiplier};
use sp_runtime::Perbill;

const SLOT_MILLISECONDS: u32 = 6_000;
const BLOCKS_PER_RELAY_SLOT: u32 = 1;
const MAX_UNINCLUDED_BLOCKS: u32 = 3;

// With these two, a block stays within a validator's default memory. Assay's `docs/security.md` has the sum.
const MAX_BLOCK_LEN: u32 = 1 << 20;
const MAX_PROOF_SIZE: u64 = 2 << 20;
/// The relay chain's messages can take a third of the proof size, and more for their hashes. They must always fit.
const MAX_INHERENTS_LEN: u32 = MAX_PROOF_SIZE as u32;

const MAX_BLOCK_WEIGHT: Weight = Weight::from_parts(2 * WEIGHT_REF_TIME_PER_SECOND, MAX_PROOF_SIZE);
const NORMAL_SHARE: Perbill = Perbill::from_percent(75);

parameter_types! {
    pub const Version: sp_version::RuntimeVersion = VERSION;
    pub BlockWeights: limits::BlockWeights = limits::BlockWeights::builder()
        .base_block(weights::overhead::BLOCK)
        .for_class(DispatchClass::all(), |class| class.base_extrinsic = weights::overhead::EXTRINSIC)
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(NORMAL_SHARE * MAX_BLOCK_WEIGHT))
        .for_class(DispatchClass::Operational, |class| class.max_total = Some(MAX_BLOCK_WEIGHT))
        .avg_block_initialization(Perbill::from_percent(5))
        .build_or_panic();
    pub BlockLength: limits::BlockLength = limits::BlockLength::builder()
        .max_length(MAX_BLOCK_LEN)
        .modify_max_length_for_class(DispatchClass::Normal, |max| *max = NORMAL_SHARE * *max)
        .modify_max_length_for_class(DispatchClass::Mandatory, |max| *max = MAX_INHERENTS_LEN)
        .build();
    pub const FeeMultiplier: Multiplier = Multiplier::from_u32(1);
}

#[derive_impl(frame_system::config_preludes::ParaChainDefaultConfig)]
impl frame_system::Config for Runtime {
    type Block = Block;
    type Version = Version;
    type AccountData = pallet_balances::AccountData<Balance>;
    type BlockWeights = BlockWeights;
    type BlockLength = BlockLength;
    type DbWeight = RocksDbWeight;
    type OnSetCode = ParachainSetCode<Self>;
}

pub type ConsensusHook = FixedVelocityConsensusHook<
    Runtime,
    SLOT_MILLISECONDS,
    BLOCKS_PER_RELAY_SLOT,
    MAX_UNINCLUDED_BLOCKS,
>;

impl cumulus_pallet_parachain_system::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type SelfParaId = ParachainInfo;
    type ConsensusHook = ConsensusHook;
    type CheckAssociatedRelayNumber = RelayNumberMonotonicallyIncreases;
    type RelayParentOffset = ConstU32<0>;
    type SchedulingSignatureVerifier = ();
    type OnSystemEvent = ();
    type DmpQueue = ();
    type XcmpMessageHandler = ();
    type OutboundXcmpMessageSource = ();
    type ReservedDmpWeight = ();
    type ReservedXcmpWeight = ();
    type WeightInfo = cumulus_pallet_parachain_system::weights::SubstrateWeight<Self>;
}

impl parachain_info::Config for Runtime {}

impl cumulus_pallet_aura_ext::Config for Runtime {}

impl cumulus_pallet_weight_reclaim::Config for Runtime {
    type WeightInfo = ();
}

impl pallet_aura::Config for Runtime {
    type AuthorityId = sp_consensus_aura::sr25519::AuthorityId;
    type SlotDuration = ConstU64<{ SLOT_MILLISECONDS as u64 }>;
    type MaxAuthorities = ConstU32<32>;
    type AllowMultipleBlocksPerSlot = ConstBool<true>;
    type DisabledValidators = ();
}

impl pallet_timestamp::Config for Runtime {
    type Moment = u64;
    type OnTimestampSet = Aura;
    type MinimumPeriod = ConstU64<0>;
    type WeightInfo = pallet_timestamp::weights::SubstrateWeight<Self>;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Runtime {
    type Balance = Balance;
    // A payout of one zatoshi must be able to open the shop's account.
    type ExistentialDeposit = ConstU128<1>;
    type AccountStore = System;
    type WeightInfo = pallet_balances::weights::SubstrateWeight<Self>;
}

/// Prices the share of a block that a weight takes, in time or in proof size, whichever is larger.
pub struct ShareOfBlock;

impl WeightToFee for ShareOfBlock {
    type Balance = Balance;

    fn weight_to_fee(weight: &Weight) -> Balance {
        const TIME_PER_BYTE: u64 = MAX_BLOCK_WEIGHT.ref_time() / MAX_PROOF_SIZE;
        weight.ref_time().max(weight.proof_size().saturating_mul(TIME_PER_BYTE)).into()
    }
}

impl pallet_transaction_payment::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type OnChargeTransaction = FungibleAdapter<Balances, ()>;
    type WeightToFee = ShareOfBlock;
    type LengthToFee = ConstantMultiplier<Balance, ConstU128<{ UNIT / 500_000 }>>;
    type FeeMultiplierUpdate = ConstFeeMultiplier<FeeMultiplier>;
    type OperationalFeeMultiplier = ConstU8<5>;
    type WeightInfo = pallet_transaction_payment::weights::SubstrateWeight<Self>;
}

impl pallet_sudo::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeCall = RuntimeCall;
    type WeightInfo = pallet_sudo::weights::SubstrateWeight<Self>;
}

impl pallet_utility::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeCall = RuntimeCall;
    type PalletsOrigin = OriginCaller;
    type WeightInfo = pallet_utility::weights::SubstrateWeight<Self>;
}
