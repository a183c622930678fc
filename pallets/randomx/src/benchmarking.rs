//! The worst case is a full list of the longest keys, the wanted one last.

use crate::{
    ActiveKey, Call, Claim, Config, Hash, Hasher, Input, InputBytes, Key, KeyBytes, Keys,
    LastAddition, ManageKeys, Pallet, Reserved, Resident, ResidentKey, Retired, V2Enabled, Version,
};
use alloc::{vec, vec::Vec};
use assay_pallet_support::carry;
use assay_randomx::{
    MAX_ACTIVE_KEYS, MAX_BATCH_LEN, MAX_INPUT_LEN, MAX_KEY_LEN, MAX_RESERVED_KEYS,
    RESIDENT_KEY_OF_BENCHMARKS,
};
use frame_benchmarking::v2::*;
use frame_support::{BoundedVec, traits::EnsureOrigin, weights::Weight};
use sp_runtime::traits::{One, Zero};

/// Both ends of a batch's range are odd, so that its line runs through the lengths that keep a thread idle.
const LONG_LIGHT_BATCH: u32 = 9;
const LONG_RESIDENT_BATCH: u32 = MAX_BATCH_LEN as u32 - 1;

/// Stands in for the work that has benchmarks of its own. Its hash meets every difficulty.
struct Unhashed;

impl Hasher for Unhashed {
    fn hash(_: Version, _: Key<'_>, _: Input<'_>) -> Hash {
        Hash::default()
    }

    fn hash_batch(_: Version, _: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash> {
        vec![Hash::default(); inputs.len()]
    }
}

/// Keys that differ in their last byte alone.
fn key(len: usize, number: usize) -> KeyBytes {
    KeyBytes::truncate_from([vec![0; len - 1], vec![number as u8]].concat())
}

/// Makes `count` keys usable, and returns the last, which is resident.
fn activate_keys<T: Config>(len: usize, count: usize) -> KeyBytes {
    let active = |number| ActiveKey { key: key(len, number), added_at: Zero::zero(), users: 0 };
    Keys::<T>::put(BoundedVec::truncate_from((1..=count).map(active).collect()));
    let reserved = |number| ActiveKey { users: 1, ..active(MAX_ACTIVE_KEYS + number) };
    Reserved::<T>::put(BoundedVec::truncate_from((1..=MAX_RESERVED_KEYS).map(reserved).collect()));
    LastAddition::<T>::set(Some(Zero::zero()));
    Resident::<T>::put(ResidentKey { key: key(len, count), from: Zero::zero() });
    V2Enabled::<T>::put(true);
    frame_system::Pallet::<T>::set_block_number(One::one());
    key(len, count)
}

/// Adds the most keys, each with a user, and retires all but the last, which it returns.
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

fn key_origin<T: Config>() -> Result<T::RuntimeOrigin, BenchmarkError> {
    T::KeyOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)
}

fn light_key() -> Result<Key<'static>, BenchmarkError> {
    Ok(Key::new(&[0; MAX_KEY_LEN]).map_err(|_| "not a key")?)
}

/// Has the node build what `key` needs, and returns a function that hashes `count` of the longest inputs.
fn prepare_hashes<T: Config>(
    version: Version,
    key: Key<'static>,
    count: u32,
) -> Result<impl FnOnce(), BenchmarkError> {
    T::Hasher::hash(version, key, Input::new(&[0]).map_err(|_| "not an input")?);
    // New inputs each time, or the memory that they read would stay in the processor's caches.
    let now = frame_benchmarking::current_time();
    let fresh = |number| (now + u128::from(number)).to_le_bytes().repeat(MAX_INPUT_LEN / 16);
    let inputs: Vec<_> = (0..count).map(fresh).collect();
    Ok(move || {
        let inputs: Vec<_> = inputs.iter().filter_map(|bytes| Input::new(bytes).ok()).collect();
        assert_eq!(T::Hasher::hash_batch(version, key, &inputs).len(), count as usize);
    })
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
            let proof = Pallet::<T>::admit(Version::V2, &key, &input, u128::MAX);
            let proof = proof.map_err(<&str>::from)?;
            let found = proof.verify::<Unhashed>().map_err(<&str>::from)?;
            Pallet::<T>::announce_hash(who, &proof, found);
        }
        Ok(())
    }

    #[benchmark]
    fn verify_monero_header() -> Result<(), BenchmarkError> {
        let who = whitelisted_caller();
        let seed: crate::Seed =
            activate_keys::<T>(32, MAX_ACTIVE_KEYS)[..].try_into().map_err(|_| "not a seed")?;
        let widest_byte = [0xff, 1];
        let widest_number = [&[0xff; 9][..], &[1]].concat();
        let blob = [&[16][..], &widest_byte, &widest_number, &[0; 68], &widest_number].concat();
        let overlong = vec![0; MAX_INPUT_LEN];
        #[block]
        {
            // A rejection pays this weight too, and its blob can be far longer than a valid one.
            let (seed, _) = carry::<T, _>((seed, overlong))?;
            let admitted = Pallet::<T>::admit_header(&seed, &blob, u128::MAX);
            let (blob, difficulty) = admitted.map_err(<&str>::from)?;
            let header = blob.verify::<Unhashed>(&seed, difficulty).map_err(<&str>::from)?;
            Pallet::<T>::announce_header(who, &header);
        }
        Ok(())
    }

    #[benchmark]
    fn hash() -> Result<(), BenchmarkError> {
        let key = light_key()?;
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
    fn verify_batch(n: Linear<1, { MAX_BATCH_LEN as u32 }>) -> Result<(), BenchmarkError> {
        let who = whitelisted_caller();
        let key = activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
        let input = InputBytes::truncate_from(vec![0; MAX_INPUT_LEN]);
        let claims = vec![Claim { input, difficulty: u128::MAX }; n as usize];
        #[block]
        {
            let (key, claims) = carry::<T, _>((key, claims))?;
            let proofs =
                Pallet::<T>::proofs_of(Version::V2, &key, &claims).map_err(<&str>::from)?;
            Pallet::<T>::admit_batch(&proofs, &mut Weight::zero()).map_err(<&str>::from)?;
            let hashes = vec![Hash::default(); proofs.len()];
            let hashes = Pallet::<T>::judge_batch(&proofs, hashes).map_err(<&str>::from)?;
            Pallet::<T>::announce_batch(who, &proofs, hashes);
        }
        Ok(())
    }

    #[benchmark]
    fn hash_batch_v1(n: Linear<1, LONG_LIGHT_BATCH>) -> Result<(), BenchmarkError> {
        let hash_all = prepare_hashes::<T>(Version::V1, light_key()?, n)?;
        #[block]
        {
            hash_all();
        }
        Ok(())
    }

    #[benchmark]
    fn hash_batch_v2(n: Linear<1, LONG_LIGHT_BATCH>) -> Result<(), BenchmarkError> {
        let hash_all = prepare_hashes::<T>(Version::V2, light_key()?, n)?;
        #[block]
        {
            hash_all();
        }
        Ok(())
    }

    #[benchmark]
    fn resident_batch_v1(n: Linear<1, LONG_RESIDENT_BATCH>) -> Result<(), BenchmarkError> {
        let hash_all = prepare_hashes::<T>(Version::V1, RESIDENT_KEY_OF_BENCHMARKS, n)?;
        #[block]
        {
            hash_all();
        }
        Ok(())
    }

    #[benchmark]
    fn resident_batch_v2(n: Linear<1, LONG_RESIDENT_BATCH>) -> Result<(), BenchmarkError> {
        let hash_all = prepare_hashes::<T>(Version::V2, RESIDENT_KEY_OF_BENCHMARKS, n)?;
        #[block]
        {
            hash_all();
        }
        Ok(())
    }

    #[benchmark]
    fn add_key() -> Result<(), BenchmarkError> {
        let origin = key_origin::<T>()?;
        activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS - 1);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, key(MAX_KEY_LEN, MAX_ACTIVE_KEYS));

        assert_eq!(Keys::<T>::get().len(), MAX_ACTIVE_KEYS);
        Ok(())
    }

    #[benchmark]
    fn remove_key() -> Result<(), BenchmarkError> {
        let origin = key_origin::<T>()?;
        let key = activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, key);

        assert_eq!(Keys::<T>::get().len(), MAX_ACTIVE_KEYS - 1);
        Ok(())
    }

    #[benchmark]
    fn retire_key() -> Result<(), BenchmarkError> {
        let origin = key_origin::<T>()?;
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

    #[benchmark]
    fn set_resident_key() -> Result<(), BenchmarkError> {
        let origin = key_origin::<T>()?;
        let last = activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
        Resident::<T>::put(ResidentKey { key: key(MAX_KEY_LEN, 1), from: Zero::zero() });
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, last.clone());

        assert_eq!(Pallet::<T>::resident_key(), Some(last.into_inner()));
        Ok(())
    }

    #[benchmark]
    fn clear_resident_key() -> Result<(), BenchmarkError> {
        let origin = key_origin::<T>()?;
        activate_keys::<T>(MAX_KEY_LEN, MAX_ACTIVE_KEYS);
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin);

        assert_eq!(Pallet::<T>::resident_key(), None);
        Ok(())
    }

    #[benchmark]
    fn enable_v2() -> Result<(), BenchmarkError> {
        let origin = key_origin::<T>()?;
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin);

        assert!(V2Enabled::<T>::get());
        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::tests::Test);
}
