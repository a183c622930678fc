//! The life of a series. Each step checks everything before it writes.

use crate::{
    BalanceOf, Config, Error, Event, HoldReason, Label, NextId, Pallet, Series, SeriesId,
    SeriesRecord, Snapshot, Snapshots, Unit,
};
use assay_pallet_support::release_up_to;
use frame_support::{
    pallet_prelude::*,
    traits::{Time, fungible::MutateHold},
};
use pallet_sum_trie::Root;
use sp_runtime::{ArithmeticError, SaturatedConversion, Saturating};

impl<T: Config> Pallet<T> {
    pub(crate) fn do_open(owner: T::AccountId, retention: u64) -> DispatchResult {
        let series = NextId::<T>::get();
        let next_id = series.checked_add(1).ok_or(ArithmeticError::Overflow)?;
        let deposit = T::SeriesDeposit::get();
        Self::hold(&owner, deposit)?;

        NextId::<T>::put(next_id);
        let record = SeriesRecord { owner: owner.clone(), deposit, retention, first: 0, next: 0 };
        Series::<T>::insert(series, record);
        Self::deposit_event(Event::Opened { series, owner, retention });
        Ok(())
    }

    pub(crate) fn do_publish(
        who: &T::AccountId,
        series: SeriesId,
        root: Root,
        label: Label,
        unit: Unit,
    ) -> DispatchResult {
        let record = Self::owned(who, series)?;
        let index = record.next;
        let next = index.checked_add(1).ok_or(ArithmeticError::Overflow)?;
        let deposit = Self::deposit_for(label.len().saturating_add(unit.asset.len()));
        Self::hold(who, deposit)?;

        let block = frame_system::Pallet::<T>::block_number();
        let snapshot = Snapshot { root, label, unit, block, time: Self::now(), deposit };
        Snapshots::<T>::insert(series, index, snapshot);
        Series::<T>::insert(series, SeriesRecord { next, ..record });
        Self::deposit_event(Event::Published { series, index, root });
        Ok(())
    }

    pub(crate) fn do_prune(who: &T::AccountId, series: SeriesId, index: u32) -> DispatchResult {
        let record = Self::owned(who, series)?;
        let snapshot = Snapshots::<T>::get(series, index).ok_or(Error::<T>::UnknownSnapshot)?;
        ensure!(index == record.first, Error::<T>::NotOldest);
        let age = Self::now().saturating_sub(snapshot.time);
        ensure!(age >= record.retention, Error::<T>::StillRetained);
        let refunded = Self::release(who, snapshot.deposit)?;

        Snapshots::<T>::remove(series, index);
        Series::<T>::insert(series, SeriesRecord { first: index.saturating_add(1), ..record });
        Self::deposit_event(Event::Pruned { series, index, refunded });
        Ok(())
    }

    pub(crate) fn do_close(who: &T::AccountId, series: SeriesId) -> DispatchResult {
        let record = Self::owned(who, series)?;
        ensure!(record.first == record.next, Error::<T>::NotEmpty);
        let refunded = Self::release(who, record.deposit)?;

        Series::<T>::remove(series);
        Self::deposit_event(Event::Closed { series, refunded });
        Ok(())
    }

    /// The deposit for a snapshot whose label and asset have `text_len` bytes together.
    pub fn deposit_for(text_len: usize) -> BalanceOf<T> {
        let for_text = T::ByteDeposit::get().saturating_mul(text_len.saturated_into());
        T::SnapshotDeposit::get().saturating_add(for_text)
    }

    fn owned(
        who: &T::AccountId,
        series: SeriesId,
    ) -> Result<SeriesRecord<T::AccountId, BalanceOf<T>>, Error<T>> {
        let record = Series::<T>::get(series).ok_or(Error::UnknownSeries)?;
        ensure!(record.owner == *who, Error::NotOwner);
        Ok(record)
    }

    fn now() -> u64 {
        T::Clock::now() / 1_000
    }

    fn hold(owner: &T::AccountId, deposit: BalanceOf<T>) -> Result<(), Error<T>> {
        let held = T::Currency::hold(&HoldReason::Storage.into(), owner, deposit);
        held.map_err(|_| Error::InsufficientDeposit)
    }

    fn release(owner: &T::AccountId, deposit: BalanceOf<T>) -> Result<BalanceOf<T>, DispatchError> {
        release_up_to::<_, T::Currency>(&HoldReason::Storage.into(), owner, deposit)
    }
}
