//! The one active key whose dataset validators hold.

use crate::{Config, Error, Event, Key, KeyBytes, Keys, Pallet, Resident};
use alloc::vec::Vec;
use frame_support::pallet_prelude::*;
use sp_runtime::Saturating;

/// A key under which batches are priced at the speed of a dataset.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct ResidentKey<BlockNumber> {
    /// The key.
    pub key: KeyBytes,
    /// The first block after its notice period.
    pub from: BlockNumber,
}

impl<T: Config> Pallet<T> {
    /// The answer to [`RandomXApi::resident_key`](crate::RandomXApi::resident_key).
    pub fn resident_key() -> Option<Vec<u8>> {
        Resident::<T>::get().map(|resident| resident.key.into_inner())
    }

    pub(crate) fn has_resident_price(key: Key<'_>) -> bool {
        let now = frame_system::Pallet::<T>::block_number();
        Resident::<T>::get()
            .is_some_and(|resident| resident.key[..] == *key.bytes() && resident.from <= now)
    }

    pub(crate) fn do_set_resident_key(key: KeyBytes) -> DispatchResult {
        ensure!(Keys::<T>::get().iter().any(|active| active.key == key), Error::<T>::UnknownKey);
        if let Some(resident) = Resident::<T>::get() {
            ensure!(resident.key != key, Error::<T>::KeyAlreadyResident);
            Self::end_residence(resident);
        }
        // A node learns of the key once this block is done, so the notice starts with the next.
        let next = frame_system::Pallet::<T>::block_number().saturating_plus_one();
        let from = next.saturating_add(T::RESIDENT_NOTICE.into());
        Resident::<T>::put(ResidentKey { key: key.clone(), from });
        Self::deposit_event(Event::ResidentKeySet { key, from });
        Ok(())
    }

    pub(crate) fn end_residence<BlockNumber>(resident: ResidentKey<BlockNumber>) {
        Resident::<T>::kill();
        Self::deposit_event(Event::ResidentKeyCleared { key: resident.key });
    }
}
