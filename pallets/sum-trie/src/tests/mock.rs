use crate::*;
pub use frame_support::{assert_ok, weights::Weight};
use frame_support::{
    derive_impl,
    dispatch::{GetDispatchInfo, extract_actual_weight},
    parameter_types,
};
use sp_runtime::{BuildStorage, DispatchResult, StateVersion, traits::Dispatchable};

pub const OWNER: u64 = 1;
pub const STRANGER: u64 = 2;
pub const FUNDS: u64 = 1 << 40;
/// The first trie, which every test starts with.
pub const ID: TrieId = 0;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Balances: pallet_balances,
        SumTrie: crate,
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
}

parameter_types! {
    pub static ByteDeposit: u64 = 1;
    pub static MaxBatchWeight: Weight = Weight::from_parts(1 << 30, 1 << 20);
}

#[derive_impl(crate::config_preludes::TestDefaultConfig)]
impl Config for Test {
    type Currency = Balances;
    type ByteDeposit = ByteDeposit;
    type MaxBatchWeight = MaxBatchWeight;
    type WeightInfo = ();
}

/// A call's own time is 5. A node adds 1, a read 1,000 and a byte of proof, and a write 100,000.
macro_rules! test_weights {
    ($($call:ident)*) => {
        impl WeightInfo for () {
            $(fn $call() -> Weight { Weight::from_parts(5, 0) })*
            fn sort_changes(c: u32) -> Weight { Weight::from_parts(c.into(), 0) }
            fn verify_proof(d: u32) -> Weight { Weight::from_parts(d.into(), 0) }
            fn proof_bytes(b: u32) -> Weight { Weight::from_parts(b.into(), 0) }
            fn visit_nodes(n: u32) -> Weight { Weight::from_parts(7 + u64::from(n), 0) }
            fn witness_bytes(b: u32) -> Weight { Weight::from_parts(2 * u64::from(b), 0) }
            fn witness_steps(s: u32) -> Weight { Weight::from_parts(14 + 2 * u64::from(s), 0) }
            fn read_pages(p: u32) -> Weight { Weight::from_parts(1_000, 1) * u64::from(p) }
            fn write_pages(p: u32) -> Weight { Weight::from_parts(100_000, 0) * u64::from(p) }
        }
    };
}
test_weights!(create update remove batch batch_witnessed seal destroy);

/// Runs `test` with one empty sum trie, and checks the pallet's invariants afterwards.
pub fn with_trie(test: impl FnOnce()) {
    let balances = pallet_balances::GenesisConfig {
        balances: vec![(OWNER, FUNDS), (STRANGER, 1_500)],
        ..Default::default()
    };
    let storage = RuntimeGenesisConfig { balances, ..Default::default() }.build_storage().unwrap();
    sp_io::TestExternalities::new(storage).execute_with(|| {
        System::set_block_number(1);
        assert_ok!(run(Call::create { format: Format::Sum }));
        test();
        assert_ok!(SumTrie::check_state());
    });
}

/// The result of a call and the weight that it pays. A rejection must change nothing, and no call may
/// use more than it declared.
pub fn weigh(who: u64, call: Call<Test>) -> (DispatchResult, Weight) {
    let (info, before) = (call.get_dispatch_info(), sp_io::storage::root(StateVersion::V1));
    let result = RuntimeCall::from(call).dispatch(RuntimeOrigin::signed(who));
    let used = result.unwrap_or_else(|failure| failure.post_info).actual_weight;
    assert!(used.is_none_or(|used| used.all_lte(info.call_weight)));
    assert!(result.is_ok() || sp_io::storage::root(StateVersion::V1) == before);
    (result.map(drop).map_err(|failure| failure.error), extract_actual_weight(&result, &info))
}

pub fn run(call: Call<Test>) -> DispatchResult {
    weigh(OWNER, call).0
}

pub fn refused(error: Error<Test>) -> DispatchResult {
    Err(error.into())
}

pub fn leaf(number: u32, weight: u64) -> Leaf {
    Leaf::hashed(&number.to_le_bytes(), b"value", weight)
}

pub fn update(id: TrieId, Leaf { path, value, weight }: Leaf) -> Call<Test> {
    Call::update { id, path, value_hash: value, weight }
}

pub fn limited_batch(
    changes: impl IntoIterator<Item = Change>,
    expected_root: Option<Root>,
    max_weight: Weight,
) -> Call<Test> {
    let changes = changes.into_iter().collect::<Vec<_>>().try_into().unwrap();
    Call::batch { id: ID, changes, expected_root, max_weight }
}

pub fn batch(changes: impl IntoIterator<Item = Change>) -> Call<Test> {
    limited_batch(changes, None, Weight::MAX)
}

pub fn fill(count: u32) {
    assert_ok!(run(batch((0..count).map(|number| Change::Set(leaf(number, 10))))));
}

pub fn held() -> u64 {
    FUNDS - Balances::free_balance(OWNER)
}

/// The deposit for what storage really holds of the first trie.
pub fn deposit_due() -> u64 {
    1_000 + Pages::<Test>::iter_prefix_values(ID).map(|page| 100 + page.len() as u64).sum::<u64>()
}
