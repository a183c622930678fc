//! Who makes blocks, and who finalises them.

use super::{SLOT_MILLISECONDS, UNIT, chain::DAY};
use crate::{AccountId, Balances, Grandpa, Runtime, RuntimeEvent, SessionKeys, weights};
use alloc::vec::Vec;
use frame_support::traits::{ConstBool, ConstU32, ConstU64, ConstU128, Get};
use pallet_validator_set::{OnlyWhenPlanned, SessionWeights};
use sp_consensus_aura::sr25519::AuthorityId as AuraId;
use sp_core::sr25519;
use sp_runtime::traits::{ConvertInto, OpaqueKeys};

pub const MAX_AUTHORITIES: u32 = 32;

impl pallet_aura::Config for Runtime {
    type AuthorityId = AuraId;
    type MaxAuthorities = ConstU32<MAX_AUTHORITIES>;
    type SlotDuration = ConstU64<SLOT_MILLISECONDS>;
    type AllowMultipleBlocksPerSlot = ConstBool<false>;
    type DisabledValidators = ();
}

// The validators have no stake, so there is nothing to report equivocations to.
impl pallet_grandpa::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type MaxAuthorities = ConstU32<MAX_AUTHORITIES>;
    type MaxNominators = ConstU32<0>;
    type MaxSetIdSessionEntries = ConstU64<0>;
    type KeyOwnerProof = sp_core::Void;
    type EquivocationReportSystem = ();
    type WeightInfo = weights::Grandpa<Self>;
}

impl pallet_session::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type ValidatorId = AccountId;
    type ValidatorIdOf = ConvertInto;
    type ShouldEndSession = OnlyWhenPlanned;
    type NextSessionRotation = ();
    type SessionManager = ();
    type SessionHandler = <SessionKeys as OpaqueKeys>::KeyTypeIdProviders;
    type Keys = SessionKeys;
    type DisablingStrategy = ();
    type Currency = Balances;
    type KeyDeposit = ConstU128<{ UNIT / 10 }>;
    type WeightInfo = SessionWeights<pallet_validator_set::SubstrateWeight<Self>>;
}

impl pallet_validator_set::Config for Runtime {
    type AdminOrigin = frame_system::EnsureRoot<AccountId>;
    type Founders = Authorities;
    type MaxForcedDelay = ConstU32<DAY>;
    type WeightInfo = pallet_validator_set::SubstrateWeight<Self>;
    #[cfg(feature = "runtime-benchmarks")]
    type BenchmarkHelper = Self;
}

/// Aura's and GRANDPA's authorities, paired in their order. Each one's account is that of its Aura key.
pub struct Authorities;

impl Get<Vec<(AccountId, SessionKeys)>> for Authorities {
    fn get() -> Vec<(AccountId, SessionKeys)> {
        let authors = pallet_aura::Authorities::<Runtime>::get().into_iter();
        let voters = Grandpa::grandpa_authorities().into_iter().map(|(key, _weight)| key);
        let validator = |(aura, grandpa): (AuraId, _)| {
            let account = AccountId::from(sr25519::Public::from(aura.clone()));
            (account, SessionKeys { aura, grandpa })
        };
        authors.zip(voters).map(validator).collect()
    }
}
