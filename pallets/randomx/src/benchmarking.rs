//! The worst case is a full list of the longest keys, the wanted one last.

use crate::{
    ActiveKey, Call, Config, Hash, Hasher, Input, Key, KeyBytes, Keys, LastAddition, ManageKeys,
    Pallet, Reserved, Retired, Version,
};
use alloc::vec;
use assay_pallet_common::carry;
use assay_randomx::{MAX_ACTIVE_KEYS, MAX_INPUT_LEN, MAX_KEY_LEN, MAX_RESERVED_KEYS};
use frame_benchmarking::v2::*;
use frame_support::{BoundedVec, traits::EnsureOrigin};
use sp_runtime::traits::{One, Zero};

/// Leaves out the work that has a benchmark of its own.
struct Unhashed;

impl Hasher for Unhashed {
    fn hash(_: Version, _: Key<'_>, _: Input<'_>) -> Hash {
        Hash::default()
    }
}

/// Keys that differ in their last byte alone.
fn key(len: usize, number: usize) -> KeyBytes {
    KeyBytes::truncate_from([vec![0; len - 1], vec![number as u8]].concat())
}

/// Makes `count` keys usable, and gives the last.
fn activate_keys<T: Config>(len: usize, count: usize) -> KeyBytes {
    let active = |number| ActiveKey { key: key(len, number), added_at: Zero::zero(), users: 0 };
    Keys::<T>::put(BoundedVec::truncate_from((1..=count).map(active).collect()));
    let reserved = |number| ActiveKey { users: 1, ..active(MAX_ACTIVE_KEYS + number) };
    Reserved::<T>::put(BoundedVec::truncate_from((1..=MAX_RESERVED_KEYS).map(reserved).collect()));
    LastAddition::<T>::set(Some(Zero::zero()));
    frame_system::Pallet::<T>::set_block_number(One::one());
    key(len, count)
}

/// Gives each of the most keys a user and retires all but the last, which it gives.
fn retire_others<T: Config>() -> Result<KeyBytes, BenchmarkError> {
    let last = activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
    for active in Keys::<T>::get() {
        let key = Key::new(&active.key).map_err(|_| "not a key")?;
        Pallet::<T>::retain(key)?;
        if active.key != last {
            Pallet::<T>::retire(key)?;
        }
    }
    Ok(last)
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn verify_hash() -> Result<(), BenchmarkError> {
        let who = whitelisted_caller();
        let key = activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
        let input = vec![0; MAX_INPUT_LEN];
        #[block]
        {
            let (key, input) = carry::<T, _>((key, input))?;
            Pallet::<T>::do_verify::<Unhashed>(who, Version::V1, key, &input, u128::MAX)
                .map_err(<&str>::from)?;
        }
        Ok(())
    }

    #[benchmark]
    fn verify_monero_header() -> Result<(), BenchmarkError> {
        let who = whitelisted_caller();
        let seed =
            activate_keys::<T>(32, MAX_ACTIVE_KEYS)[..].try_into().map_err(|_| "not a seed")?;
        let widest_byte = [0xff, 1];
        let widest_number = [&[0xff; 9][..], &[1]].concat();
        let blob = [&[16][..], &widest_byte, &widest_number, &[0; 68], &widest_number].concat();
        let overlong = vec![0; MAX_INPUT_LEN];
        #[block]
        {
            // A refusal pays this weight too, and its blob can be far longer than a valid one.
            let (seed, _) = carry::<T, _>((seed, overlong))?;
            Pallet::<T>::do_verify_monero_header::<Unhashed>(who, seed, &blob, u128::MAX)
                .map_err(<&str>::from)?;
        }
        Ok(())
    }

    #[benchmark]
    fn hash() -> Result<(), BenchmarkError> {
        let key = Key::new(&[0; MAX_KEY_LEN]).map_err(|_| "not a key")?;
        // A new input each time, or the parts of the cache that it reads would stay in the processor's.
        let fresh = frame_benchmarking::current_time().to_le_bytes().repeat(MAX_INPUT_LEN / 16);
        let [first, timed] =
            [&[0][..], &fresh].map(|bytes| Input::new(bytes).map_err(|_| "not an input"));
        // This builds the cache, if it is missing.
        T::Hasher::hash(Version::V1, key, first?);
        #[block]
        {
            T::Hasher::hash(Version::V1, key, timed?);
        }
        Ok(())
    }

    #[benchmark]
    fn add_key() -> Result<(), BenchmarkError> {
        let origin =
            T::KeyOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)?;
        activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS - 1);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, key(MAX_KEY_LEN, MAX_ACTIVE_KEYS));

        assert_eq!(Keys::<T>::get().len(), MAX_ACTIVE_KEYS);
        Ok(())
    }

    #[benchmark]
    fn remove_key() -> Result<(), BenchmarkError> {
        let origin =
            T::KeyOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)?;
        let key = activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, key);

        assert_eq!(Keys::<T>::get().len(), MAX_ACTIVE_KEYS - 1);
        Ok(())
    }

    #[benchmark]
    fn retire_key() -> Result<(), BenchmarkError> {
        let origin =
            T::KeyOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)?;
        let key = retire_others::<T>()?;
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, key);

        assert_eq!(Retired::<T>::get().len(), MAX_ACTIVE_KEYS);
        Ok(())
    }

    #[benchmark]
    fn release_key() -> Result<(), BenchmarkError> {
        let last = retire_others::<T>()?;
        let key = Key::new(&last).map_err(|_| "not a key")?;
        Pallet::<T>::retire(key)?;
        #[block]
        {
            Pallet::<T>::release(key)?;
        }
        assert_eq!(Keys::<T>::get().len(), MAX_ACTIVE_KEYS - 1);
        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::tests::Test);
}
