//! The real verifiers and trie, but for a RandomX hash that is quick and counted.

use crate::*;
use assay_job::{PERSONALIZATION, equihash_result, randomx_result};
use assay_solver::{Budget, Solver};
pub use frame_support::assert_ok;
use frame_support::{
    derive_impl,
    dispatch::{GetDispatchInfo, extract_actual_weight},
    parameter_types,
    traits::{ConstU64, fungible::InspectHold},
    weights::Weight,
};
pub use pallet_equihash::Params;
use pallet_randomx::{Hash, Hasher, Input, Key, ManageKeys, Version};
use sp_runtime::{BuildStorage, DispatchResult, StateVersion, traits::Dispatchable};

pub const CREATOR: u64 = 1;
pub const ALICE: u64 = 2;
pub const BOB: u64 = 3;
pub const FUNDS: u64 = 1 << 30;
pub const MINIMUM_BALANCE: u64 = 25;
pub const KEY: &[u8] = b"key";
pub const PARAMS: Params = Params::N48K5;
/// The time of one RandomX hash. A share's own is 1, and a batch's 10.
pub const HASH_TIME: u64 = 1_000;
/// The time of one under the resident key.
pub const RESIDENT_TIME: u64 = 200;
/// The times of a trie's update, and of each page that it writes.
pub const UPDATE_TIME: u64 = 100;
pub const PAGE_TIME: u64 = 100_000;
/// The times of a change to a key's users, and of creating or sealing a trie.
pub const KEY_TIME: u64 = 30;
pub const TRIE_TIME: u64 = 400;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Balances: pallet_balances,
        Equihash: pallet_equihash,
        RandomX: pallet_randomx,
        SumTrie: pallet_sum_trie,
        Mining: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
    type AccountData = pallet_balances::AccountData<u64>;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Test {
    type AccountStore = System;
    type ExistentialDeposit = ConstU64<MINIMUM_BALANCE>;
}

#[derive_impl(pallet_equihash::config_preludes::TestDefaultConfig)]
impl pallet_equihash::Config for Test {}

#[derive_impl(pallet_randomx::config_preludes::TestDefaultConfig)]
impl pallet_randomx::Config for Test {
    type Hasher = Counted;
    type WeightInfo = Weights;
}

#[derive_impl(pallet_sum_trie::config_preludes::TestDefaultConfig)]
impl pallet_sum_trie::Config for Test {
    type Currency = Balances;
    type MaxBatchWeight = MaxBatchWeight;
    type WeightInfo = Weights;
}

#[derive_impl(crate::config_preludes::TestDefaultConfig)]
impl Config for Test {
    type Currency = Balances;
    type Equihash = Equihash;
    type RandomX = RandomX;
    type Tries = SumTrie;
    type WeightInfo = Weights;
}

parameter_types! {
    pub static Hashes: u32 = 0;
    pub const MaxBatchWeight: Weight = Weight::from_parts(1 << 30, 0);
}

pub struct Counted;

impl Hasher for Counted {
    fn hash(_: Version, _: Key<'_>, input: Input<'_>) -> Hash {
        Hashes::mutate(|count| *count += 1);
        sp_io::hashing::sha2_256(input.bytes())
    }

    fn hash_batch(version: Version, key: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash> {
        inputs.iter().map(|&input| Self::hash(version, key, input)).collect()
    }
}

pub struct Weights;

macro_rules! times {
    ($trait:path: $($name:ident($($count:ident)?) $time:expr),*) => {
        impl $trait for Weights {
            $(fn $name($($count: u32)?) -> Weight { Weight::from_parts($time, 0) })*
        }
    };
}
times!(
    pallet_randomx::WeightInfo: verify_hash() 0, verify_monero_header() 0, verify_batch(_n) 0, hash() HASH_TIME,
    add_key() KEY_TIME, remove_key() KEY_TIME, retire_key() KEY_TIME, release_key() KEY_TIME,
    set_resident_key() 0, clear_resident_key() 0, enable_v2() 0,
    hash_batch_v1(n) u64::from(n) * HASH_TIME, hash_batch_v2(n) u64::from(n) * HASH_TIME,
    resident_batch_v2(n) u64::from(n) * HASH_TIME, resident_batch_v1(n) u64::from(n) * RESIDENT_TIME
);
times!(
    pallet_sum_trie::WeightInfo: create() TRIE_TIME, update() UPDATE_TIME, remove() 0, batch() 0, sort_changes(_c) 0,
    seal() TRIE_TIME, destroy() 0, verify_proof(_d) 0, proof_bytes(_b) 0, visit_nodes(_n) 0, read_pages(_p) 0,
    write_pages(p) u64::from(p) * PAGE_TIME, batch_witnessed() 0, witness_bytes(_b) 0, witness_steps(_s) 0
);
times!(WeightInfo: create() 1, add_places() 1, credit() 10, equihash_shares(s) s.into(), randomx_shares(s) s.into(), close() 2, clear() 0, clear_workers(w) w.into());

/// A chain with funded accounts. Where nothing is issued, every transfer is rejected.
pub fn genesis() -> sp_io::TestExternalities {
    let balances = [CREATOR, ALICE, BOB].map(|who| (who, FUNDS)).into();
    let balances = pallet_balances::GenesisConfig { balances, ..Default::default() };
    let storage = RuntimeGenesisConfig { balances, ..Default::default() }.build_storage().unwrap();
    storage.into()
}

/// Runs `test` with [`KEY`] usable, and checks the pallet's invariants afterwards.
pub fn on_chain(test: impl FnOnce()) {
    genesis().execute_with(|| {
        assert_ok!(RandomX::activate(Key::new(KEY).unwrap()));
        pass(1);
        test();
        assert_ok!(Mining::check_state());
    });
}

pub fn pass(blocks: u64) {
    System::set_block_number(System::block_number() + blocks);
}

/// The result of a call and the time that it pays for. A rejection must change nothing, and no call may
/// use more than it declared.
pub fn weigh(who: u64, call: impl Into<RuntimeCall>) -> (DispatchResult, u64) {
    let (call, before) = (call.into(), sp_io::storage::root(StateVersion::V1));
    let info = call.get_dispatch_info();
    let result = call.dispatch(RuntimeOrigin::signed(who));
    let used = result.unwrap_or_else(|failure| failure.post_info).actual_weight;
    assert!(used.is_none_or(|used| used.all_lte(info.call_weight)));
    assert!(result.is_ok() || sp_io::storage::root(StateVersion::V1) == before);
    let time = extract_actual_weight(&result, &info).ref_time();
    (result.map(drop).map_err(|failure| failure.error), time)
}

pub fn run(who: u64, call: impl Into<RuntimeCall>) -> DispatchResult {
    weigh(who, call).0
}

pub fn refused(error: Error<Test>) -> DispatchResult {
    Err(error.into())
}

pub fn randomx(key: &[u8]) -> Scheme {
    Scheme::RandomX { version: Version::V1, key: key.to_vec().try_into().unwrap() }
}

/// Ten shares of RandomX, and 5 over.
pub fn terms() -> Terms<u64> {
    Terms { scheme: randomx(KEY), difficulty: 64, reward: 10, budget: 105, max_workers: 2 }
}

/// Opens a job for ten more blocks.
pub fn open(terms: Terms<u64>) -> JobId {
    assert_ok!(run(CREATOR, Call::create { terms, blocks: 10 }));
    NextId::<Test>::get() - 1
}

/// The next `count` shares of `who`.
pub fn mine(id: JobId, who: u64, count: usize) -> Vec<Share> {
    let job = Mining::job(id).unwrap();
    let (challenge, difficulty) =
        (Mining::challenge(id, &job, &who), job.terms.share_difficulty().unwrap());
    let mut solver = Solver::new(PARAMS, &Budget::new(2 << 20)).unwrap();
    let share = |nonce| {
        let solution = match job.terms.scheme {
            Scheme::RandomX { version, .. } => {
                let input = challenge.randomx_input(nonce);
                let hash = sp_io::hashing::sha2_256(&input);
                difficulty.is_met_by(&randomx_result(version, &input, &hash)).then(|| hash.into())
            }
            Scheme::Equihash { .. } => {
                let input = challenge.equihash_input(nonce);
                let mut solutions = solver.solve(&PERSONALIZATION, &input).unwrap().into_iter();
                solutions.find(|it| difficulty.is_met_by(&equihash_result(&input, it)))
            }
        };
        Some(Share { nonce, solution: solution?.try_into().unwrap() })
    };
    let first = Mining::worker(id, &who).map_or(0, |worker| worker.last_nonce + 1);
    (first..).filter_map(share).take(count).collect()
}

pub fn submit(id: JobId, shares: &[Share]) -> Call<Test> {
    if let Ok(shares) = shares.iter().map(RandomXShare::try_from).collect::<Result<Vec<_>, _>>() {
        return Call::submit_randomx { id, shares: shares.try_into().unwrap() };
    }
    Call::submit_equihash { id, params: PARAMS, shares: shares.to_vec().try_into().unwrap() }
}

pub fn work(id: JobId, who: u64, count: usize) -> DispatchResult {
    run(who, submit(id, &mine(id, who, count)))
}

/// The budgets that are held for the jobs of `who`, and the deposits that are held from them.
pub fn held(who: u64) -> [u64; 2] {
    let on_hold = |reason: HoldReason, who| Balances::balance_on_hold(&reason.into(), &who);
    let own_jobs = Jobs::<Test>::iter().filter(|(_, job)| job.creator == who);
    let budgets = own_jobs.map(|(id, _)| on_hold(HoldReason::Budget, Mining::escrow(id)));
    [budgets.sum(), on_hold(HoldReason::Storage, who)]
}
