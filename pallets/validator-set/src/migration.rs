//! Gives sessions to a chain that had only authorities.
//!
//! This is no `VersionedMigration`: FRAME gives a new pallet its current storage version before any migration runs.

use crate::{Config, Pallet};
use alloc::vec::Vec;
use frame_support::traits::Get;
use pallet_session::{ExternallySetKeys, KeyOwner, NextKeys, QueuedKeys, Validators};
use sp_runtime::{KeyTypeId, traits::OpaqueKeys};

impl<T: Config> Pallet<T> {
    pub(crate) fn has_validators() -> bool {
        Validators::<T>::decode_len().is_some_and(|count| count > 0)
    }

    /// Records the founders as the validators. The authorities stay as they are.
    pub(crate) fn adopt_founders() {
        let mut adopted = Vec::new();
        for (who, keys) in T::Founders::get() {
            // Nothing kept a chain's authorities from repeating a key.
            if Self::owners_of(&keys).all(|owner| owner.is_none()) {
                Self::register(&who, &keys);
                adopted.push((who, keys));
            }
        }
        Validators::<T>::put(adopted.iter().map(|(who, _)| who.clone()).collect::<Vec<_>>());
        QueuedKeys::<T>::put(adopted);
    }

    /// Who has registered each of `keys`.
    pub(crate) fn owners_of(keys: &T::Keys) -> impl Iterator<Item = Option<T::AccountId>> {
        let owner = move |id: &KeyTypeId| KeyOwner::<T>::get((*id, keys.get_raw(*id)));
        T::Keys::key_ids().iter().map(owner)
    }

    /// Registers keys without a deposit, for an account that need not exist.
    pub(crate) fn register(who: &T::AccountId, keys: &T::Keys) {
        for id in T::Keys::key_ids() {
            KeyOwner::<T>::insert((*id, keys.get_raw(*id)), who);
        }
        NextKeys::<T>::insert(who, keys);
        ExternallySetKeys::<T>::insert(who, ());
    }
}
