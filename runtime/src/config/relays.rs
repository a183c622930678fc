//! The relays. Each keeps about 30 days of headers, and takes a batch that nearly fills a block.

use crate::{AccountId, Equihash, RandomX, Runtime, Timestamp};
use frame_support::{instances::Instance1, traits::ConstU32};
use frame_system::EnsureRoot;

const KEPT_SECONDS: u32 = 30 * 24 * 60 * 60;

impl pallet_zcash_relay::Config for Runtime {
    type Protocol = pallet_zcash_relay::Zcash<Equihash>;
    type Clock = Timestamp;
    type AdminOrigin = EnsureRoot<AccountId>;
    type KeptHeaders = ConstU32<{ KEPT_SECONDS / 25 }>;
    type MaxForkDepth = ConstU32<600>;
    type MaxForkHeaders = ConstU32<1_200>;
    type MaxBatchHeaders = ConstU32<2_000>;
    type FreeHeaders = ConstU32<256>;
    type WeightInfo = pallet_zcash_relay::SubstrateWeight<Self>;
}

impl pallet_monero_relay::Config<Instance1> for Runtime {
    type Protocol = pallet_monero_relay::Monero<RandomX>;
    type Clock = Timestamp;
    type AdminOrigin = EnsureRoot<AccountId>;
    type KeptHeaders = ConstU32<{ KEPT_SECONDS / 120 }>;
    type MaxForkDepth = ConstU32<64>;
    type MaxForkHeaders = ConstU32<256>;
    type MaxBatchHeaders = ConstU32<32>;
    type FreeHeaders = ConstU32<4>;
    type WeightInfo = pallet_monero_relay::SubstrateWeight<Self>;
}
