//! Assay's own pallets.

use super::{MAX_PROOF_SIZE, UNIT, chain::DAY};
use crate::{
    AccountId, Balances, Equihash, RandomX, Runtime, RuntimeHoldReason, SumTrie, Timestamp,
};
use frame_support::{
    PalletId, parameter_types,
    traits::{ConstU32, ConstU128},
    weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS},
};

impl pallet_equihash::Config for Runtime {
    type Verifier = assay_host::Native;
    type WeightInfo = pallet_equihash::SubstrateWeight<Self>;
}

impl pallet_randomx::Config for Runtime {
    type Hasher = assay_host::Native;
    type KeyOrigin = frame_system::EnsureRoot<AccountId>;
    type WeightInfo = pallet_randomx::SubstrateWeight<Self>;
}

impl pallet_hash_chain::Config for Runtime {
    type Verifier = assay_host::Native;
    type MaxIterations = ConstU32<10_000_000>;
    type WeightInfo = pallet_hash_chain::SubstrateWeight<Self>;
}

parameter_types! {
    /// A third of what a block has for normal calls, and a proof that leaves room for the call itself.
    pub const MaxBatchWeight: Weight =
        Weight::from_parts(500 * WEIGHT_REF_TIME_PER_MILLIS, MAX_PROOF_SIZE - (512 << 10));
}

impl pallet_sum_trie::Config for Runtime {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type TrieDeposit = ConstU128<{ UNIT / 10 }>;
    type PageDeposit = ConstU128<{ UNIT / 1_000 }>;
    type ByteDeposit = ConstU128<{ UNIT / 100_000 }>;
    type MaxBatchChanges = ConstU32<4096>;
    type MaxBatchWeight = MaxBatchWeight;
    type MaxDestroyPages = ConstU32<512>;
    type MaxProofLength = ConstU32<{ 128 << 10 }>;
    type WeightInfo = pallet_sum_trie::SubstrateWeight<Self>;
}

impl pallet_snapshots::Config for Runtime {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type Proofs = SumTrie;
    type Clock = Timestamp;
    type SeriesDeposit = ConstU128<{ UNIT / 100 }>;
    type SnapshotDeposit = ConstU128<{ UNIT / 500 }>;
    type ByteDeposit = ConstU128<{ UNIT / 100_000 }>;
    type WeightInfo = pallet_snapshots::SubstrateWeight<Self>;
}

parameter_types! {
    pub const JobsId: PalletId = PalletId(*b"asy/jobs");
}

impl pallet_jobs::Config for Runtime {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type Equihash = Equihash;
    type RandomX = RandomX;
    type Tries = SumTrie;
    type PalletId = JobsId;
    type JobDeposit = ConstU128<{ UNIT / 10 }>;
    type WorkerDeposit = ConstU128<{ UNIT / 200 }>;
    type MaxWorkers = ConstU32<10_000>;
    type MaxDuration = ConstU32<{ 30 * DAY }>;
    type Retention = ConstU32<{ 7 * DAY }>;
    type MaxEquihashShares = ConstU32<64>;
    type MaxRandomXShares = ConstU32<16>;
    type MaxClearItems = ConstU32<256>;
    type WeightInfo = pallet_jobs::SubstrateWeight<Self>;
}
