//! What must hold of the whole storage. This reads all of it, so it is for `try_state` and tests.

use crate::{BalanceOf, Config, HoldReason, NextId, Pallet, Series, Snapshots};
use alloc::collections::BTreeMap;
use frame_support::{ensure, traits::fungible::InspectHold};
use sp_runtime::{DispatchResult, Saturating};

impl<T: Config> Pallet<T> {
    pub(crate) fn check_state() -> DispatchResult {
        let mut deposits = BTreeMap::<T::AccountId, BalanceOf<T>>::new();
        for (series, record) in Series::<T>::iter() {
            ensure!(series < NextId::<T>::get(), "a series has an id that is yet to be given out");
            let snapshots: BTreeMap<_, _> = Snapshots::<T>::iter_prefix(series).collect();
            ensure!(
                record.first <= record.next
                    && snapshots.keys().copied().eq(record.first..record.next),
                "a series does not have the snapshots that it counts"
            );
            let due = deposits.entry(record.owner).or_default();
            due.saturating_accrue(record.deposit);
            snapshots.values().for_each(|snapshot| due.saturating_accrue(snapshot.deposit));
        }
        ensure!(
            Snapshots::<T>::iter_keys().all(|(series, _)| Series::<T>::contains_key(series)),
            "a snapshot belongs to no series"
        );
        for (owner, due) in deposits {
            let held = T::Currency::balance_on_hold(&HoldReason::Storage.into(), &owner);
            ensure!(held == due, "what is held from a publisher is not the sum of their deposits");
        }
        Ok(())
    }
}
