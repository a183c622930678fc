//! Assay's pallets, each with the weights that it ships.

use crate::*;
use frame_support::{
    parameter_types,
    traits::{ConstU32, ConstU128},
    weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS},
};

parameter_types! {
    pub const MaxBatchWeight: Weight = Weight::from_parts(250 * WEIGHT_REF_TIME_PER_MILLIS, 1 << 20);
}

impl pallet_call_limits::Config for Runtime {
    type MaxNesting = ConstU32<16>;
    // The relay chain's inherent carries a proof of its state.
    type ReservedLength = ConstU32<{ 64 << 10 }>;
    type WeightInfo = pallet_call_limits::SubstrateWeight<Self>;
}

impl pallet_equihash::Config for Runtime {
    type Verifier = pallet_equihash::InWasm;
    type WeightInfo = pallet_equihash::SubstrateWeight<Self>;
}

impl pallet_hash_chain::Config for Runtime {
    type Verifier = pallet_hash_chain::InWasm;
    // Each iteration may be a segment of 40 bytes, and all must fit a block.
    type MaxIterations = ConstU32<16_000>;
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
