//! The list of active keys.

use crate::{
    Config, Error, Event, Key, KeyBytes, Keys, LastAddition, Pallet, ReserveKeys, Reserved,
    Resident, Retired, Version, WeightInfo,
};
use alloc::vec::Vec;
use assay_randomx::MAX_ACTIVE_KEYS;
use frame_support::pallet_prelude::*;
use frame_system::pallet_prelude::BlockNumberFor;
use sp_runtime::ArithmeticError;

/// A key that proofs may use.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct ActiveKey<BlockNumber> {
    /// The key.
    pub key: KeyBytes,
    /// The block that added it. It is usable from the next.
    pub added_at: BlockNumber,
    /// How many times other pallets have retained it.
    pub users: u32,
}

pub(crate) type ActiveKeys<T> =
    BoundedVec<ActiveKey<BlockNumberFor<T>>, ConstU32<{ MAX_ACTIVE_KEYS as u32 }>>;

/// The active keys, for other pallets. The caller charges [`Self::key_change_weight`] for each call.
pub trait ManageKeys {
    /// Makes `key` usable from the next block.
    fn activate(key: Key<'_>) -> DispatchResult;

    /// Removes `key`, unless it is retained.
    fn deactivate(key: Key<'_>) -> DispatchResult;

    /// Keeps an active `key` from being removed, until a matching [`Self::release`]. A retired key is rejected.
    fn retain(key: Key<'_>) -> DispatchResult;

    /// Undoes one [`Self::retain`]. A retired key goes with its last user.
    fn release(key: Key<'_>) -> DispatchResult;

    /// Rejects a version that proofs may not use. It needs no charge beside that for a [`Self::retain`].
    fn ensure_enabled(version: Version) -> DispatchResult;

    /// The most that any of the above takes.
    fn key_change_weight() -> Weight;
}

impl<T: Config> ManageKeys for Pallet<T> {
    fn activate(key: Key<'_>) -> DispatchResult {
        let now = frame_system::Pallet::<T>::block_number();
        let keys = Keys::<T>::get();
        ensure!(position(&keys, key).is_none(), Error::<T>::KeyAlreadyActive);
        ensure!(LastAddition::<T>::get() != Some(now), Error::<T>::OneKeyPerBlock);
        Self::add_to(keys, key)?;
        LastAddition::<T>::put(now);
        Ok(())
    }

    fn deactivate(key: Key<'_>) -> DispatchResult {
        let mut keys = Keys::<T>::get();
        let removed = keys.remove(position(&keys, key).ok_or(Error::<T>::UnknownKey)?);
        ensure!(removed.users == 0, Error::<T>::KeyInUse);
        Keys::<T>::put(keys);
        if let Some(resident) = Resident::<T>::get().filter(|resident| resident.key == removed.key)
        {
            Self::end_residence(resident);
        }
        Self::deposit_event(Event::KeyRemoved { key: removed.key });
        Ok(())
    }

    fn retain(key: Key<'_>) -> DispatchResult {
        ensure!(!Self::is_retired(key), Error::<T>::KeyRetired);
        Self::count_users(key, |users| users.checked_add(1).ok_or(ArithmeticError::Overflow))?;
        Ok(())
    }

    fn release(key: Key<'_>) -> DispatchResult {
        let users =
            Self::count_users(key, |users| users.checked_sub(1).ok_or(ArithmeticError::Underflow))?;
        if users == 0 && Self::is_retired(key) {
            Retired::<T>::mutate(|retired| retired.retain(|other| other[..] != *key.bytes()));
            Self::deactivate(key)?;
        }
        Ok(())
    }

    fn ensure_enabled(version: Version) -> DispatchResult {
        Ok(Self::ensure_version(version)?)
    }

    fn key_change_weight() -> Weight {
        T::WeightInfo::add_key().max(T::WeightInfo::remove_key()).max(T::WeightInfo::release_key())
    }
}

impl<T: Config> Pallet<T> {
    /// The answer to [`RandomXApi::active_keys`](crate::RandomXApi::active_keys).
    pub fn active_keys() -> Vec<Vec<u8>> {
        let added = Keys::<T>::get().into_iter().map(|active| active.key.into_inner());
        let added: Vec<_> = added.collect();
        let mut keys = Self::reserved();
        keys.retain(|key| !added.contains(key));
        keys.extend(added);
        keys
    }

    /// Genesis takes several keys at once, since every node builds their caches as it starts.
    pub(crate) fn activate_at_genesis(key: Key<'_>) -> Result<(), Error<T>> {
        let keys = Keys::<T>::get();
        ensure!(position(&keys, key).is_none(), Error::<T>::KeyAlreadyActive);
        Self::add_to(keys, key)
    }

    fn add_to(mut keys: ActiveKeys<T>, key: Key<'_>) -> Result<(), Error<T>> {
        let key = KeyBytes::truncate_from(key.bytes().to_vec());
        let added_at = frame_system::Pallet::<T>::block_number();
        keys.try_push(ActiveKey { key: key.clone(), added_at, users: 0 })
            .map_err(|_| Error::<T>::TooManyKeys)?;
        Keys::<T>::put(keys);
        Self::deposit_event(Event::KeyAdded { key });
        Ok(())
    }

    pub(crate) fn ensure_usable(key: Key<'_>) -> Result<(), Error<T>> {
        let keys = Keys::<T>::get().into_iter().chain(Reserved::<T>::get());
        let additions = keys.filter(|active| active.key[..] == *key.bytes());
        let added_at =
            additions.map(|active| active.added_at).min().ok_or(Error::<T>::UnknownKey)?;
        ensure!(added_at < frame_system::Pallet::<T>::block_number(), Error::<T>::KeyNotYetUsable);
        Ok(())
    }

    pub(crate) fn retire(key: Key<'_>) -> DispatchResult {
        let keys = Keys::<T>::get();
        let active = &keys[position(&keys, key).ok_or(Error::<T>::UnknownKey)?];
        if active.users == 0 {
            return Self::deactivate(key);
        }
        ensure!(!Self::is_retired(key), Error::<T>::KeyRetired);
        Retired::<T>::try_append(&active.key).map_err(|()| Error::<T>::TooManyKeys)?;
        Self::deposit_event(Event::KeyRetired { key: active.key.clone() });
        Ok(())
    }

    #[cfg(any(feature = "try-runtime", test))]
    pub(crate) fn check_state() -> DispatchResult {
        let keys = Keys::<T>::get();
        let is_in_use = |key: &KeyBytes| keys.iter().any(|it| it.key == *key && it.users > 0);
        ensure!(Retired::<T>::get().iter().all(is_in_use), "a retired key has no user");
        let is_active = |key: &KeyBytes| keys.iter().any(|active| active.key == *key);
        ensure!(
            Resident::<T>::get().is_none_or(|it| is_active(&it.key)),
            "the resident key is gone"
        );
        Ok(())
    }

    fn is_retired(key: Key<'_>) -> bool {
        Retired::<T>::get().iter().any(|retired| retired[..] == *key.bytes())
    }

    /// Changes the number of a key's users, and returns the new one.
    fn count_users(
        key: Key<'_>,
        change: fn(u32) -> Result<u32, ArithmeticError>,
    ) -> Result<u32, DispatchError> {
        Keys::<T>::try_mutate(|keys| {
            let index = position(keys, key).ok_or(Error::<T>::UnknownKey)?;
            keys[index].users = change(keys[index].users)?;
            Ok(keys[index].users)
        })
    }
}

fn position<BlockNumber>(keys: &[ActiveKey<BlockNumber>], key: Key<'_>) -> Option<usize> {
    keys.iter().position(|active| active.key[..] == *key.bytes())
}
