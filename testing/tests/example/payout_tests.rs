use crate::{Weightless, payout};
use assay_equihash::Params;
use assay_solver::{Budget, Solver};
use assay_zcash::{
    Network, PERSONALIZATION, Proof, Transaction,
    synthetic::{Builder, payment},
    wire::reversed,
};
use frame_support::{
    assert_ok, derive_impl, parameter_types,
    traits::{ConstU32, ConstU64},
};
use pallet_zcash_relay::{Depth, Error, Required};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Timestamp: pallet_timestamp,
        Balances: pallet_balances,
        Equihash: pallet_equihash,
        Zcash: pallet_zcash_relay,
        Payout: payout,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
    type AccountData = pallet_balances::AccountData<u64>;
}

#[derive_impl(pallet_timestamp::config_preludes::TestDefaultConfig)]
impl pallet_timestamp::Config for Test {}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Test {
    type AccountStore = System;
}

#[derive_impl(pallet_equihash::config_preludes::TestDefaultConfig)]
impl pallet_equihash::Config for Test {}

impl pallet_zcash_relay::Config for Test {
    type Protocol = pallet_zcash_relay::Zcash<Equihash>;
    type Clock = Timestamp;
    type AdminOrigin = frame_system::EnsureRoot<u64>;
    type KeptHeaders = ConstU32<1_000>;
    type MaxForkDepth = ConstU32<10>;
    type MaxForkHeaders = ConstU32<10>;
    type MaxBatchHeaders = ConstU32<1>;
    type FreeHeaders = ConstU32<0>;
    type WeightInfo = pallet_zcash_relay::Weightless;
}

parameter_types! {
    pub const Script: &'static [u8] = b"shop";
    pub const Settled: Required<'static> = Required { network: "regtest", depth: Depth::Confirmations(100), max_age: 3_600 };
}

impl payout::Config for Test {
    type Zcash = Zcash;
    type Required = Settled;
    type Currency = Balances;
    type Script = Script;
    type Payee = ConstU64<9>;
    type WeightInfo = Weightless;
}

#[test]
fn a_deep_output_to_the_script_is_paid_for_once_while_the_relay_keeps_up() {
    sp_io::TestExternalities::default().execute_with(|| {
        let mut builder = Builder::new(Network::regtest(), 0, 0);
        assert_ok!(Zcash::start(RuntimeOrigin::root(), builder.checkpoint()));
        let mut solver = Solver::new(Params::N48K5, &Budget::new(1 << 24)).unwrap();
        let mut relay = |root| {
            let solve = |input: &[u8]| solver.solve(&PERSONALIZATION, input).unwrap();
            let header =
                builder.mine(builder.tip().time + 1, root, solve).unwrap().try_into().unwrap();
            assert_ok!(Zcash::submit(RuntimeOrigin::signed(1), vec![header].try_into().unwrap()));
            builder.tip().id
        };
        let transaction = Transaction::parse(&payment(&[(5, b"change"), (70, b"shop")])).unwrap();
        let block = relay(reversed(transaction.txid().unwrap()));
        let proof = Proof {
            height: 1,
            block,
            index: 0,
            siblings: Default::default(),
            transaction,
            output: None,
        };
        let claim = |output| {
            Payout::claim(RuntimeOrigin::signed(1), Proof { output, ..proof.clone() }.into())
        };

        (2..100).for_each(|_| _ = relay([0; 32]));
        assert_eq!(claim(Some(1)), Err(Error::<Test>::TooFewConfirmations.into()));
        relay([0; 32]);
        assert_eq!(
            [claim(None), claim(Some(0))],
            [Err("the proof shows no output to this script".into()); 2]
        );
        assert_ok!(claim(Some(1)));
        assert_eq!(claim(Some(1)), Err("the output has been paid for".into()));
        assert_eq!([9, 1].map(Balances::free_balance), [70, 0]);

        pallet_timestamp::Now::<Test>::put(1_000 * (101 + 3_600));
        assert_eq!(claim(Some(1)), Err(Error::<Test>::RelayBehind.into()));
    });
}
