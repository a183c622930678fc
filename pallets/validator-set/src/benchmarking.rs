//! The worst case is a full set of validators, the wanted one last.

use crate::{BenchmarkHelper, Call, Config, ForcedChange, Pallet, Plan, Planned};
use alloc::vec::Vec;
use frame_benchmarking::v2::*;
use frame_support::pallet_prelude::*;
use frame_system::{RawOrigin, pallet_prelude::BlockNumberFor};
use pallet_session::{ExternallySetKeys, KeyOwner, NextKeys, Pallet as Session, Validators};

fn keys_for<T: Config>(who: &T::AccountId) -> (T::Keys, Vec<u8>) {
    T::BenchmarkHelper::generate_keys(&who.encode())
}

/// As many accounts with keys as there can be validators.
fn candidates<T: Config>() -> Vec<T::AccountId> {
    let candidate = |number| {
        let who = account("validator", number, 0);
        Pallet::<T>::register(&who, &keys_for::<T>(&who).0);
        who
    };
    (0..T::MaxAuthorities::get()).map(candidate).collect()
}

fn admin<T: Config>() -> Result<T::RuntimeOrigin, BenchmarkError> {
    T::AdminOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)
}

/// An account that can pay the deposit for its keys. Not whitelisted: a batch can act for another.
fn funded<T: Config>() -> Result<T::AccountId, BenchmarkError> {
    let who = account("candidate", 0, 0);
    // Once for the deposit, and once to stay open.
    Session::<T>::ensure_can_pay_key_deposit(&who)?;
    Session::<T>::ensure_can_pay_key_deposit(&who)?;
    Ok(who)
}

/// Plans a forced change to the most validators.
fn plan_session<T: Config>() {
    // FRAME would move on from block 0 between a benchmark's set-up and its measurement.
    frame_system::Pallet::<T>::set_block_number(One::one());
    let forced = ForcedChange { set_id: 0, finalized: Zero::zero(), delay: One::one() };
    let validators = BoundedVec::truncate_from(candidates::<T>());
    Planned::<T>::put(Plan::<T> { validators, forced: Some(forced) });
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn add_validator() -> Result<(), BenchmarkError> {
        let origin = admin::<T>()?;
        let mut validators = candidates::<T>();
        let who = validators.pop().ok_or("there can be no validator")?;
        Validators::<T>::put(validators);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, who);

        assert!(Planned::<T>::get().is_some_and(|plan| plan.validators.is_full()));
        Ok(())
    }

    #[benchmark]
    fn remove_validator() -> Result<(), BenchmarkError> {
        let origin = admin::<T>()?;
        let validators = candidates::<T>();
        let who = validators.last().ok_or("there can be no validator")?.clone();
        Validators::<T>::put(validators);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, who);

        assert!(Planned::<T>::get().is_some_and(|plan| !plan.validators.is_full()));
        Ok(())
    }

    #[benchmark]
    fn rotate_keys() -> Result<(), BenchmarkError> {
        let origin = admin::<T>()?;
        Validators::<T>::put(candidates::<T>());
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin);

        assert!(Planned::<T>::exists());
        Ok(())
    }

    #[benchmark]
    fn force_change() -> Result<(), BenchmarkError> {
        let origin = admin::<T>()?;
        Validators::<T>::put(candidates::<T>());
        frame_system::Pallet::<T>::set_block_number(One::one());
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, 0, BlockNumberFor::<T>::zero(), T::MaxForcedDelay::get());

        assert!(Planned::<T>::get().is_some_and(|plan| plan.forced.is_some()));
        Ok(())
    }

    #[benchmark]
    fn start_session() {
        plan_session::<T>();
        let now = frame_system::Pallet::<T>::block_number();
        #[block]
        {
            Pallet::<T>::on_initialize(now);
            // GRANDPA has no weight of its own for announcing and making the change.
            pallet_grandpa::Pallet::<T>::on_finalize(now);
            pallet_grandpa::Pallet::<T>::on_finalize(now + One::one());
        }
        let voters = pallet_grandpa::Pallet::<T>::grandpa_authorities();
        assert_eq!(voters.len() as u32, T::MaxAuthorities::get());
    }

    #[benchmark]
    fn adopt_founders() {
        plan_session::<T>();
        let now = frame_system::Pallet::<T>::block_number();
        Pallet::<T>::on_initialize(now);
        pallet_grandpa::Pallet::<T>::on_finalize(now + One::one());
        Validators::<T>::kill();
        let _ = NextKeys::<T>::clear(u32::MAX, None);
        let _ = KeyOwner::<T>::clear(u32::MAX, None);
        let _ = ExternallySetKeys::<T>::clear(u32::MAX, None);
        #[block]
        {
            Pallet::<T>::adopt_founders();
        }
        assert_eq!(Validators::<T>::get().len() as u32, T::MaxAuthorities::get());
    }

    #[benchmark]
    fn set_keys() -> Result<(), BenchmarkError> {
        // A founder both replaces its keys and pays its first deposit.
        let who = funded::<T>()?;
        Pallet::<T>::register(&who, &keys_for::<T>(&who).0);
        let (keys, proof) = keys_for::<T>(&who);
        let origin = RawOrigin::Signed(who.clone()).into();
        #[block]
        {
            Session::<T>::set_keys(origin, keys, proof)?;
        }
        assert!(!ExternallySetKeys::<T>::contains_key(&who));
        Ok(())
    }

    #[benchmark]
    fn purge_keys() -> Result<(), BenchmarkError> {
        let who = funded::<T>()?;
        let (keys, proof) = keys_for::<T>(&who);
        let origin: T::RuntimeOrigin = RawOrigin::Signed(who.clone()).into();
        Session::<T>::set_keys(origin.clone(), keys, proof)?;
        #[block]
        {
            Session::<T>::purge_keys(origin)?;
        }
        assert!(!NextKeys::<T>::contains_key(&who));
        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, crate::mock::with_keystore(), crate::mock::Test);
}
