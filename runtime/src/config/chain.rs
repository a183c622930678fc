//! Blocks, their limits, time and administration.

use crate::{
    Aura, Balance, Block, BlockNumber, Nonce, OriginCaller, PalletInfo, Runtime, RuntimeCall,
    RuntimeEvent, RuntimeOrigin, RuntimeTask, VERSION, weights,
};
use frame_support::{
    derive_impl,
    dispatch::DispatchClass,
    parameter_types,
    traits::{ConstU16, ConstU32, ConstU64},
    weights::{Weight, constants::WEIGHT_REF_TIME_PER_SECOND},
};
use frame_system::limits;
use sp_runtime::Perbill;
use sp_version::RuntimeVersion;

pub const SLOT_MILLISECONDS: u64 = 6_000;
pub(super) const DAY: BlockNumber = (24 * 60 * 60 * 1_000 / SLOT_MILLISECONDS) as BlockNumber;
/// The bound on an importer's heap in `docs/security.md` grows with this.
pub const MAX_BLOCK_LEN: u32 = 5 << 20;
/// A parachain's limit. No proofs are made of this chain's blocks, but each call must fit it.
pub const MAX_PROOF_SIZE: u64 = 5 << 20;

const MAX_BLOCK_WEIGHT: Weight = Weight::from_parts(2 * WEIGHT_REF_TIME_PER_SECOND, u64::MAX);
const NORMAL_SHARE: Perbill = Perbill::from_percent(75);
/// What the largest extrinsic must leave for hooks and inherents.
const HOOKS_SHARE: Perbill = Perbill::from_percent(5);

parameter_types! {
    pub const Version: RuntimeVersion = VERSION;
    pub BlockWeights: limits::BlockWeights =
        limits::BlockWeights::builder()
        .base_block(weights::overhead::BLOCK)
        .for_class(DispatchClass::all(), |class| class.base_extrinsic = weights::overhead::EXTRINSIC)
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(NORMAL_SHARE * MAX_BLOCK_WEIGHT))
        .for_class(DispatchClass::Operational, |class| {
            class.max_total = Some(MAX_BLOCK_WEIGHT);
            class.reserved = Some(MAX_BLOCK_WEIGHT - NORMAL_SHARE * MAX_BLOCK_WEIGHT);
        })
        .avg_block_initialization(HOOKS_SHARE)
        .build_or_panic();
    pub BlockLength: limits::BlockLength = limits::BlockLength::builder()
        .max_length(MAX_BLOCK_LEN)
        .modify_max_length_for_class(DispatchClass::Normal, |max| *max = NORMAL_SHARE * *max)
        .build();
}

#[derive_impl(frame_system::config_preludes::SolochainDefaultConfig)]
impl frame_system::Config for Runtime {
    type Block = Block;
    type Nonce = Nonce;
    type AccountData = pallet_balances::AccountData<Balance>;
    type Version = Version;
    type SS58Prefix = ConstU16<42>;
    type BlockHashCount = ConstU32<4096>;
    type BlockWeights = BlockWeights;
    type BlockLength = BlockLength;
    type DbWeight = weights::storage::DbWeight;
    type SystemWeightInfo = weights::frame_system::WeightInfo<Self>;
    type ExtensionsWeightInfo = weights::Extensions<Self>;
}

impl pallet_call_limits::Config for Runtime {
    type MaxNesting = ConstU32<16>;
    // A header that announces the most validators takes 2.5 KiB.
    type ReservedLength = ConstU32<4096>;
    type WeightInfo = pallet_call_limits::SubstrateWeight<Self>;
}

impl pallet_timestamp::Config for Runtime {
    type Moment = u64;
    type OnTimestampSet = Aura;
    // Aura already holds each block's time to a later slot than its parent's.
    type MinimumPeriod = ConstU64<0>;
    type WeightInfo = weights::pallet_timestamp::WeightInfo<Self>;
}

impl pallet_sudo::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeCall = RuntimeCall;
    type WeightInfo = weights::pallet_sudo::WeightInfo<Self>;
}

impl pallet_utility::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeCall = RuntimeCall;
    type PalletsOrigin = OriginCaller;
    type WeightInfo = weights::pallet_utility::WeightInfo<Self>;
}
