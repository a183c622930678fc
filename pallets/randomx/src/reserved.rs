//! The slots beside the active keys, which are a Monero relay's alone.

use crate::{ActiveKey, Config, KeyBytes, Pallet, Reserved, Seed};
use alloc::vec::Vec;
use frame_support::pallet_prelude::*;

/// The reserved keys, for the one pallet that holds them.
pub trait ReserveKeys {
    /// Holds these `seeds`, at most two, and no others. A new one is usable from the next block.
    ///
    /// It reads and writes one short list, which the caller's benchmark must include.
    fn reserve(seeds: &[Seed]) -> DispatchResult;

    /// The keys that are held.
    fn reserved() -> Vec<Vec<u8>>;
}

impl<T: Config> ReserveKeys for Pallet<T> {
    fn reserve(seeds: &[Seed]) -> DispatchResult {
        let now = frame_system::Pallet::<T>::block_number();
        let held = Reserved::<T>::get();
        let mut keys = BoundedVec::new();
        for seed in seeds {
            let key = KeyBytes::truncate_from(seed.into());
            let earlier = held.iter().find(|active| active.key == key);
            let added_at = earlier.map_or(now, |active| active.added_at);
            keys.try_push(ActiveKey { key, added_at, users: 1 })
                .map_err(|_| crate::Error::<T>::TooManyKeys)?;
        }
        Reserved::<T>::put(keys);
        Ok(())
    }

    fn reserved() -> Vec<Vec<u8>> {
        Reserved::<T>::get().into_iter().map(|active| active.key.into_inner()).collect()
    }
}
