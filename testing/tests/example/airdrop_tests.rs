use crate::{
    Weightless,
    airdrop::{self, Error},
};
use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Path, Query};
use frame_support::{
    assert_noop, assert_ok, derive_impl,
    traits::{ConstU128, fungible::Mutate},
};
use sp_core::crypto::{AccountId32, Ss58Codec};
use sp_runtime::{
    DispatchResult,
    traits::{Dispatchable, IdentityLookup},
};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Balances: pallet_balances,
        SumTrie: pallet_sum_trie,
        Airdrop: airdrop,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
    type AccountId = AccountId32;
    type Lookup = IdentityLookup<AccountId32>;
    type AccountData = pallet_balances::AccountData<u128>;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Test {
    type Balance = u128;
    type ExistentialDeposit = ConstU128<1>;
    type AccountStore = System;
}

#[derive_impl(pallet_sum_trie::config_preludes::TestDefaultConfig)]
impl pallet_sum_trie::Config for Test {
    type Currency = Balances;
}

impl airdrop::Config for Test {
    type RuntimeHoldReason = RuntimeHoldReason;
    type Currency = Balances;
    type Proofs = SumTrie;
    type ItemDeposit = ConstU128<1>;
    type WeightInfo = Weightless;
}

const FUNDER: AccountId32 = AccountId32::new([1; 32]);
const ADA: AccountId32 = AccountId32::new([2; 32]);
const BOB: AccountId32 = AccountId32::new([3; 32]);
const ENDS: u64 = 10;

fn send(call: airdrop::Call<Test>) -> DispatchResult {
    let result = RuntimeCall::from(call).dispatch(RuntimeOrigin::signed(FUNDER));
    result.map(drop).map_err(|failure| failure.error)
}

/// Ada's address is that of another chain.
fn address(who: &AccountId32) -> String {
    who.to_ss58check_with_version(if *who == ADA { 0_u16 } else { 42 }.into())
}

fn claim(trie: &MemoryTrie, id: u64, address: String, amount: u64) -> DispatchResult {
    let proven = trie.prove(Query::Key(Path::of(address.as_bytes()))).unwrap();
    send(airdrop::Call::claim { id, address, amount, proof: proven.proof.compact(Format::Sum) })
}

/// Runs `test` with an airdrop of 300 for Ada and 200 for Bob, whose funder had 2,000.
fn with_airdrop(test: impl FnOnce(&MemoryTrie)) {
    let leaves = [(ADA, 300), (BOB, 200)];
    let mut changes = leaves
        .map(|(who, amount)| Change::Set(Leaf::hashed(address(&who).as_bytes(), b"", amount)));
    changes.sort_by_key(|change| *change.path());
    let mut trie = MemoryTrie::new(Format::Sum);
    trie.apply(&Batch::new(changes.into()).unwrap()).unwrap();
    sp_io::TestExternalities::default().execute_with(|| {
        Balances::set_balance(&FUNDER, 2_000);
        assert_ok!(open(trie.root().to_bytes()));
        test(&trie);
    });
}

fn open(root: Vec<u8>) -> DispatchResult {
    send(airdrop::Call::open { root: root.try_into().unwrap(), ends: ENDS })
}

#[test]
fn each_leaf_is_paid_its_own_amount_once() {
    with_airdrop(|trie| {
        assert_eq!(Balances::free_balance(FUNDER), 2_000 - 500 - 3);
        let mismatch = pallet_sum_trie::Error::<Test>::RootMismatch;
        assert_noop!(claim(trie, 0, address(&ADA), 301), mismatch);
        assert_noop!(claim(trie, 1, address(&ADA), 300), Error::<Test>::UnknownAirdrop);
        assert_noop!(claim(trie, 0, "ada".into(), 300), Error::<Test>::InvalidAddress);
        assert_ok!(claim(trie, 0, address(&ADA), 300));
        assert_noop!(claim(trie, 0, address(&ADA), 300), Error::<Test>::AlreadyClaimed);
        assert!(claim(trie, 0, ADA.to_ss58check(), 300).is_err());
        assert_eq!(Balances::free_balance(ADA), 300);
    });
}

#[test]
fn a_root_that_understates_its_sum_pays_nothing_from_another_escrow() {
    with_airdrop(|trie| {
        let mut understated = trie.root().digest();
        understated.sum = 1;
        assert_ok!(open(understated.to_bytes(Format::Sum)));
        let mismatch = pallet_sum_trie::Error::<Test>::RootMismatch;
        assert_noop!(claim(trie, 1, address(&ADA), 300), mismatch);
    });
}

#[test]
fn what_is_unclaimed_goes_back_after_the_last_block() {
    with_airdrop(|trie| {
        assert_ok!(claim(trie, 0, address(&ADA), 300));
        System::set_block_number(ENDS);
        assert_noop!(send(airdrop::Call::close { id: 0 }), Error::<Test>::NotEnded);
        System::set_block_number(ENDS + 1);
        assert_ok!(send(airdrop::Call::close { id: 0 }));
        assert_eq!(Balances::free_balance(FUNDER), 2_000 - 300 - 3);
        assert_noop!(claim(trie, 0, address(&BOB), 200), Error::<Test>::UnknownAirdrop);
    });
}
