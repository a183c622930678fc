//! Deposits, which follow what a trie stores.

use crate::{BalanceOf, Config, Error, HoldReason, Pallet, record::RecordOf};
use assay_pallet_support::release_up_to;
use assay_sum_trie::{Footprint, Trie};
use core::{cmp::Ordering, mem};
use frame_support::traits::{Get, fungible::MutateHold};
use sp_runtime::{DispatchError, SaturatedConversion, Saturating, traits::Zero};

/// Who answers for the storage that a trie takes up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Payer {
    /// Its owner, from whom this pallet holds a deposit.
    Owner,
    /// The pallet that keeps it, which has taken a deposit of its own.
    Keeper,
}

impl<T: Config> Pallet<T> {
    /// The deposit for a trie of `footprint`, at today's prices.
    pub fn deposit_for(footprint: Footprint) -> BalanceOf<T> {
        T::TrieDeposit::get()
            .saturating_add(T::PageDeposit::get().saturating_mul(footprint.pages.saturated_into()))
            .saturating_add(T::ByteDeposit::get().saturating_mul(footprint.bytes.saturated_into()))
    }

    /// Puts `trie` in the record, and holds or releases the difference in deposit. Returns what went back to the owner.
    pub(crate) fn replace_trie(
        record: &mut RecordOf<T>,
        trie: Trie,
    ) -> Result<BalanceOf<T>, DispatchError> {
        let due = Self::deposit_for(trie.footprint());
        let has_grown = due > Self::deposit_for(record.trie.footprint());
        record.trie = trie;
        // Prices may have risen since, but freeing storage must never need funds.
        Self::set_deposit(record, if has_grown { due } else { due.min(record.deposit) })
    }

    /// Returns what went back to the owner.
    pub(crate) fn set_deposit(
        record: &mut RecordOf<T>,
        deposit: BalanceOf<T>,
    ) -> Result<BalanceOf<T>, DispatchError> {
        let held = mem::replace(&mut record.deposit, deposit);
        let reason = HoldReason::Storage.into();
        let owner = &record.owner;
        match deposit.cmp(&held) {
            Ordering::Equal => Ok(Zero::zero()),
            Ordering::Greater => T::Currency::hold(&reason, owner, deposit.saturating_sub(held))
                .map(|()| Zero::zero())
                .map_err(|_| Error::<T>::InsufficientDeposit.into()),
            Ordering::Less => {
                release_up_to::<_, T::Currency>(&reason, owner, held.saturating_sub(deposit))
            }
        }
    }
}
