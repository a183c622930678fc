mod batches;
mod keys;
mod proofs;
mod resident;

use crate::*;
use frame_support::{
    assert_noop, assert_ok, derive_impl,
    dispatch::{GetDispatchInfo, extract_actual_weight},
    parameter_types,
    weights::Weight,
};
use sp_runtime::{ArithmeticError, DispatchError, DispatchResult, traits::Dispatchable};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        RandomX: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

#[derive_impl(crate::config_preludes::TestDefaultConfig)]
impl Config for Test {
    type Hasher = Counted;
    type WeightInfo = ();
}

parameter_types! {
    static Hashes: u32 = 0;
    /// The length of each batch that the hasher has been given.
    static Batches: Vec<usize> = Vec::new();
}

/// Meets a difficulty of 255, and not one of 256.
const HASH: Hash = [1; 32];
const SEED: Seed = [9; 32];

pub struct Counted;

impl Hasher for Counted {
    fn hash(_: Version, _: Key<'_>, _: Input<'_>) -> Hash {
        Hashes::mutate(|count| *count += 1);
        HASH
    }

    fn hash_batch(version: Version, key: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash> {
        Batches::mutate(|lengths| lengths.push(inputs.len()));
        inputs.iter().map(|&input| Self::hash(version, key, input)).collect()
    }
}

/// Numbers that show in a sum which benchmarks went into it.
macro_rules! test_weights {
    ($($name:ident $time:literal),*) => {
        impl WeightInfo for () {
            $(fn $name() -> Weight { Weight::from_parts($time, 0) })*

            fn verify_batch(n: u32) -> Weight { Weight::from_parts(n.max(1).into(), 0) }
            fn hash_batch_v1(n: u32) -> Weight { Weight::from_parts((60 + 40 * n).into(), 0) }
            fn hash_batch_v2(n: u32) -> Weight { Weight::from_parts((50 + 50 * n).into(), 0) }
            fn resident_batch_v1(n: u32) -> Weight { Weight::from_parts((10 * n).into(), 0) }
            fn resident_batch_v2(n: u32) -> Weight { Weight::from_parts((12 * n).into(), 0) }
        }
    };
}
test_weights!(
    verify_hash 1, verify_monero_header 2, hash 100, add_key 3, remove_key 4, retire_key 7,
    release_key 7, set_resident_key 3, clear_resident_key 3, enable_v2 3
);

fn with_seed_active(test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        next_block();
        assert_ok!(add(&SEED));
        next_block();
        test();
        assert_ok!(RandomX::check_state());
    });
}

fn next_block() {
    System::set_block_number(System::block_number() + 1);
}

fn bounded<T: TryFrom<Vec<u8>, Error: core::fmt::Debug>>(bytes: &[u8]) -> T {
    bytes.to_vec().try_into().unwrap()
}

fn add(key: &[u8]) -> DispatchResult {
    RandomX::add_key(RuntimeOrigin::root(), bounded(key))
}

fn remove(key: &[u8]) -> DispatchResult {
    RandomX::remove_key(RuntimeOrigin::root(), bounded(key))
}

fn retire(key: &[u8]) -> DispatchResult {
    RandomX::retire_key(RuntimeOrigin::root(), bounded(key))
}

/// The result of a signed call, the time that it pays for, and the hashes that it caused.
fn dispatch(call: Call<Test>) -> (DispatchResult, u64, u32) {
    let info = call.get_dispatch_info();
    let result = RuntimeCall::from(call).dispatch(RuntimeOrigin::signed(7));
    let time = extract_actual_weight(&result, &info).ref_time();
    (result.map(drop).map_err(|failure| failure.error), time, Hashes::take())
}

fn verify(key: &[u8], input: &[u8], difficulty: u128) -> (DispatchResult, u64, u32) {
    dispatch(Call::verify {
        version: Version::V1,
        key: bounded(key),
        input: bounded(input),
        difficulty,
    })
}

/// Sends one proof for each of `difficulties`.
fn verify_batch(version: Version, key: &[u8], difficulties: &[u128]) -> (DispatchResult, u64, u32) {
    let claim = |&difficulty| Claim { input: bounded(b"input"), difficulty };
    let claims = Claims::truncate_from(difficulties.iter().map(claim).collect());
    dispatch(Call::verify_batch { version, key: bounded(key), claims })
}
