//! A runtime for the benchmarks' tests. The rules are tested in Assay's own runtime.

use crate::{BenchmarkHelper, Config, OnlyWhenPlanned, Weightless};
use codec::Encode;
use frame_support::{
    derive_impl, parameter_types,
    traits::{ConstU32, ConstU64},
};
use sp_io::TestExternalities;
use sp_keystore::{KeystoreExt, testing::MemoryKeystore};
use sp_runtime::traits::{ConvertInto, OpaqueKeys};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Balances: pallet_balances,
        Grandpa: pallet_grandpa,
        Session: pallet_session,
        ValidatorSet: crate,
    }
);

sp_runtime::impl_opaque_keys! {
    pub struct Keys {
        pub grandpa: Grandpa,
    }
}

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
    type AccountData = pallet_balances::AccountData<u64>;
}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Test {
    type AccountStore = System;
}

impl pallet_grandpa::Config for Test {
    type RuntimeEvent = RuntimeEvent;
    type MaxAuthorities = ConstU32<4>;
    type MaxNominators = ConstU32<0>;
    type MaxSetIdSessionEntries = ConstU64<0>;
    type KeyOwnerProof = sp_core::Void;
    type EquivocationReportSystem = ();
    type WeightInfo = ();
}

impl pallet_session::Config for Test {
    type RuntimeEvent = RuntimeEvent;
    type ValidatorId = u64;
    type ValidatorIdOf = ConvertInto;
    type ShouldEndSession = OnlyWhenPlanned;
    type NextSessionRotation = ();
    type SessionManager = ();
    type SessionHandler = <Keys as OpaqueKeys>::KeyTypeIdProviders;
    type Keys = Keys;
    type DisablingStrategy = ();
    type Currency = Balances;
    type KeyDeposit = ConstU64<10>;
    type WeightInfo = ();
}

parameter_types! {
    pub Voters: Vec<(u64, Keys)> = (0..)
        .zip(Grandpa::grandpa_authorities())
        .map(|(account, (grandpa, _))| (account, Keys { grandpa }))
        .collect();
}

impl Config for Test {
    type AdminOrigin = frame_system::EnsureRoot<u64>;
    type Founders = Voters;
    type MaxForcedDelay = ConstU64<10>;
    type WeightInfo = Weightless;
    type BenchmarkHelper = Self;
}

impl BenchmarkHelper<Keys> for Test {
    fn generate_keys(owner: &[u8]) -> (Keys, Vec<u8>) {
        let generated = Keys::generate(owner, None);
        (generated.keys, generated.proof.encode())
    }
}

pub fn with_keystore() -> TestExternalities {
    let mut state = TestExternalities::default();
    state.register_extension(KeystoreExt::new(MemoryKeystore::new()));
    state
}
