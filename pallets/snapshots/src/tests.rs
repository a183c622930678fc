use crate::*;
use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Query, Root};
use frame_support::{
    assert_noop, assert_ok, derive_impl, parameter_types,
    traits::{ConstU64, Time},
};
use sp_runtime::{BuildStorage, DispatchResult};

const OWNER: u64 = 1;
const POOR: u64 = 2;
const FUNDS: u64 = 1_000_000;
const DAY: u64 = 24 * 60 * 60;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Balances: pallet_balances,
        SumTrie: pallet_sum_trie,
        Publisher: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type AccountData = pallet_balances::AccountData<u64>;
    type Block = frame_system::mocking::MockBlock<Self>;
}

#[derive_impl(pallet_sum_trie::config_preludes::TestDefaultConfig)]
impl pallet_sum_trie::Config for Test {
    type Currency = Balances;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Test {
    type AccountStore = System;
}

parameter_types! {
    pub static Seconds: u64 = 1_800_000_000;
    pub static SnapshotDeposit: u64 = 100;
}

impl Time for Seconds {
    type Moment = u64;

    fn now() -> u64 {
        Self::get() * 1_000
    }
}

impl Config for Test {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type Proofs = SumTrie;
    type Clock = Seconds;
    type SeriesDeposit = ConstU64<1_000>;
    type SnapshotDeposit = SnapshotDeposit;
    type ByteDeposit = ConstU64<1>;
    type WeightInfo = Weightless;
}

/// Runs `test` with series 0, which keeps its snapshots for a day, and checks the invariants afterwards.
fn with_series(test: impl FnOnce()) {
    let balances = vec![(OWNER, FUNDS), (POOR, 1_050)];
    let balances = pallet_balances::GenesisConfig { balances, ..Default::default() };
    let storage = RuntimeGenesisConfig { balances, ..Default::default() }.build_storage().unwrap();
    sp_io::TestExternalities::new(storage).execute_with(|| {
        System::set_block_number(7);
        assert_ok!(Publisher::open(by(OWNER), DAY));
        test();
        assert_ok!(Publisher::check_state());
    });
}

fn by(who: u64) -> RuntimeOrigin {
    RuntimeOrigin::signed(who)
}

fn unit() -> Unit {
    Unit { asset: b"BTC".to_vec().try_into().unwrap(), decimals: 8 }
}

fn publish(who: u64, series: SeriesId, root: Root) -> DispatchResult {
    Publisher::publish(by(who), series, root, b"May 31".to_vec().try_into().unwrap(), unit())
}

fn root(byte: u8) -> Root {
    Root::Plain([byte; 32])
}

fn held() -> u64 {
    FUNDS - Balances::free_balance(OWNER)
}

fn wait(seconds: u64) {
    Seconds::mutate(|now| *now += seconds);
}

#[test]
fn each_root_is_kept_with_its_label_unit_block_and_time() {
    with_series(|| {
        assert_ok!(publish(OWNER, 0, root(1)));
        wait(5);
        assert_ok!(publish(OWNER, 0, root(2)));
        System::assert_last_event(Event::Published { series: 0, index: 1, root: root(2) }.into());
        let label = b"May 31".to_vec().try_into().unwrap();
        let time = 1_800_000_000;
        let first = Snapshot { root: root(1), label, unit: unit(), block: 7, time, deposit: 109 };
        assert_eq!(Snapshots::<Test>::get(0, 0), Some(first));
        assert_eq!(Snapshots::<Test>::get(0, 1).unwrap().time, time + 5);
        assert_eq!(held(), 1_218);
    });
}

#[test]
fn snapshots_go_oldest_first_after_their_retention_and_every_deposit_comes_back() {
    with_series(|| {
        assert_ok!(publish(OWNER, 0, root(1)));
        assert_ok!(publish(OWNER, 0, root(2)));
        SnapshotDeposit::set(500);
        wait(DAY - 1);
        assert_noop!(Publisher::prune(by(OWNER), 0, 0), Error::<Test>::StillRetained);
        wait(1);
        assert_noop!(Publisher::prune(by(OWNER), 0, 1), Error::<Test>::NotOldest);
        assert_ok!(Publisher::prune(by(OWNER), 0, 0));
        System::assert_last_event(Event::Pruned { series: 0, index: 0, refunded: 109 }.into());
        assert_noop!(Publisher::prune(by(OWNER), 0, 0), Error::<Test>::UnknownSnapshot);
        assert_noop!(Publisher::close(by(OWNER), 0), Error::<Test>::NotEmpty);
        assert_ok!(Publisher::prune(by(OWNER), 0, 1));
        assert_ok!(Publisher::close(by(OWNER), 0));
        assert_eq!(held(), 0);
    });
}

#[test]
fn no_index_or_id_is_used_twice() {
    with_series(|| {
        assert_ok!(publish(OWNER, 0, root(1)));
        wait(DAY);
        assert_ok!(Publisher::prune(by(OWNER), 0, 0));
        assert_ok!(publish(OWNER, 0, root(2)));
        System::assert_last_event(Event::Published { series: 0, index: 1, root: root(2) }.into());

        assert_ok!(Publisher::open(by(OWNER), 0));
        assert_ok!(Publisher::close(by(OWNER), 1));
        assert_noop!(publish(OWNER, 1, root(1)), Error::<Test>::UnknownSeries);
        assert_ok!(Publisher::open(by(OWNER), 0));
        System::assert_last_event(Event::Opened { series: 2, owner: OWNER, retention: 0 }.into());
    });
}

#[test]
fn only_an_owner_with_funds_changes_a_series() {
    with_series(|| {
        assert_noop!(publish(POOR, 0, root(1)), Error::<Test>::NotOwner);
        assert_noop!(Publisher::prune(by(POOR), 0, 0), Error::<Test>::NotOwner);
        assert_noop!(Publisher::close(by(POOR), 0), Error::<Test>::NotOwner);
        assert_ok!(Publisher::open(by(POOR), 0));
        assert_noop!(publish(POOR, 1, root(1)), Error::<Test>::InsufficientDeposit);
        assert_noop!(Publisher::open(by(POOR), 0), Error::<Test>::InsufficientDeposit);
    });
}

#[test]
fn a_proof_holds_under_its_own_snapshot_alone() {
    with_series(|| {
        let leaf = Leaf::hashed(b"alice", b"savings", 250);
        let mut trie = MemoryTrie::new(Format::Sum);
        assert_ok!(publish(OWNER, 0, trie.root()));
        trie.apply(&Batch::single(Change::Set(leaf))).unwrap();
        assert_ok!(publish(OWNER, 0, trie.root()));

        let witness = trie.prove(Query::Key(leaf.path)).unwrap();
        let proof = witness.proof.compact(Format::Sum);
        let verify =
            |index| Publisher::verify(by(POOR), 0, index, witness.claim.clone(), proof.clone());
        assert_noop!(verify(0), pallet_sum_trie::Error::<Test>::RootMismatch);
        assert_noop!(verify(2), Error::<Test>::UnknownSnapshot);
        assert_ok!(verify(1));
        assert_eq!(Publisher::verify_published(0, 1, &witness.claim, proof.clone()), Ok(unit()));
    });
}

#[test]
fn the_invariants_find_a_lost_snapshot() {
    with_series(|| {
        assert_ok!(publish(OWNER, 0, root(1)));
        let snapshot = Snapshots::<Test>::take(0, 0);
        assert!(Publisher::check_state().is_err());
        Snapshots::<Test>::set(0, 0, snapshot);
    });
}
