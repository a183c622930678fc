use super::shop::pallet as shop;
use crate::*;
use assay_monero::synthetic::Wallet;
use frame_support::{
    derive_impl,
    dispatch::{DispatchResultWithPostInfo, GetDispatchInfo, extract_actual_weight},
    parameter_types,
    traits::{ConstU32, Time},
    weights::Weight,
};
use pallet_randomx::{Hasher, Input, Key, Version};
use sp_runtime::traits::Dispatchable;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        RandomX: pallet_randomx,
        MoneroRelay: pallet_relay,
        Shop: shop,
    }
);

#[derive_impl(pallet_randomx::config_preludes::TestDefaultConfig)]
impl pallet_randomx::Config for Test {
    type Hasher = Recorded;
    type WeightInfo = OnePerHash;
}

impl Config for Test {
    type Protocol = crate::Monero<RandomX>;
    type Clock = Clock;
    type AdminOrigin = frame_system::EnsureRoot<u64>;
    type KeptHeaders = ConstU32<1_024>;
    type MaxForkDepth = ConstU32<64>;
    type MaxForkHeaders = ConstU32<128>;
    type MaxBatchHeaders = ConstU32<100>;
    type FreeHeaders = ConstU32<4>;
    type WeightInfo = Weightless;
}

impl shop::Config for Test {
    type Monero = MoneroRelay;
    type Address = ShopAddress;
}

pub fn shop_wallet() -> Wallet {
    Wallet::new(1, true)
}

parameter_types! {
    pub ShopAddress: Address = shop_wallet().address;
    /// The key of each hash so far.
    pub static HashedUnder: Vec<Vec<u8>> = Vec::new();
}

/// Its hash meets a difficulty of 255, and not one of 256.
pub struct Recorded;

impl Hasher for Recorded {
    fn hash(_: Version, key: Key<'_>, _: Input<'_>) -> Hash {
        HashedUnder::mutate(|keys| keys.push(key.bytes().into()));
        [1; 32]
    }

    fn hash_batch(version: Version, key: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash> {
        inputs.iter().map(|&input| Self::hash(version, key, input)).collect()
    }
}

pub struct OnePerHash;

macro_rules! weights {
    (one each: $($name:ident),*) => { $(fn $name(n: u32) -> Weight { Weight::from_parts(n.into(), 0) })* };
    (zero: $($name:ident($($component:ty)?)),*) => { $(fn $name($(_: $component)?) -> Weight { Weight::zero() })* };
}

impl pallet_randomx::WeightInfo for OnePerHash {
    weights!(one each: hash_batch_v1, hash_batch_v2, resident_batch_v1, resident_batch_v2);
    weights!(zero: hash(), verify_hash(), verify_monero_header(), verify_batch(u32), enable_v2());
    weights!(zero: add_key(), remove_key(), retire_key(), release_key());
    weights!(zero: set_resident_key(), clear_resident_key());
}

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

pub const NOW: u64 = 1_800_000_000;

pub struct Clock;

impl Time for Clock {
    type Moment = u64;

    fn now() -> u64 {
        NOW * 1_000
    }
}

pub fn next_block() {
    System::set_block_number(System::block_number() + 1);
}

pub fn run(test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        next_block();
        test();
        frame_support::assert_ok!(Pallet::<Test>::check_state());
    });
}

pub fn start(checkpoint: Checkpoint) {
    frame_support::assert_ok!(Pallet::<Test>::start(RuntimeOrigin::root(), checkpoint));
    next_block();
}

pub fn height() -> u32 {
    Pallet::<Test>::status().unwrap().height
}

/// Returns the result, and the proofs of work that it was charged for.
pub fn submit(headers: &[Vec<u8>]) -> (DispatchResultWithPostInfo, u64) {
    let headers = headers.iter().map(|header| header.clone().try_into().unwrap());
    let headers = headers.collect::<Vec<_>>().try_into().unwrap();
    let call = RuntimeCall::from(Call::<Test>::submit { headers });
    let info = call.get_dispatch_info();
    let result = call.dispatch(RuntimeOrigin::signed(1));
    (result, extract_actual_weight(&result, &info).ref_time())
}

#[track_caller]
pub fn refusal(headers: &[Vec<u8>]) -> (sp_runtime::DispatchError, u64) {
    let (result, proofs) = submit(headers);
    (result.unwrap_err().error, proofs)
}
