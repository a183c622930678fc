//! Deposits, which follow what a trie stores.

use crate::{BalanceOf, Config, Error, HoldReason, Pallet, record::RecordOf};
use assay_sum_trie::{Footprint, Trie};
use core::cmp::Ordering;
use frame_support::traits::{Get, fungible::MutateHold, tokens::Precision};
use sp_runtime::{DispatchResult, SaturatedConversion, Saturating};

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

    /// Puts `trie` in the record, and holds or returns the difference in deposit.
    pub(crate) fn replace_trie(record: &mut RecordOf<T>, trie: Trie) -> DispatchResult {
        let due = Self::deposit_for(trie.footprint());
        let has_grown = due > Self::deposit_for(record.trie.footprint());
        // Prices may have risen since, but freeing storage must never need funds.
        Self::set_deposit(record, if has_grown { due } else { due.min(record.deposit) })?;
        record.trie = trie;
        Ok(())
    }

    pub(crate) fn set_deposit(record: &mut RecordOf<T>, deposit: BalanceOf<T>) -> DispatchResult {
        let (reason, owner, held) = (HoldReason::Storage.into(), &record.owner, record.deposit);
        match deposit.cmp(&held) {
            Ordering::Greater => T::Currency::hold(&reason, owner, deposit.saturating_sub(held))
                .map_err(|_| Error::<T>::InsufficientDeposit)?,
            Ordering::Less => {
                // Governance may have taken held funds, which must not leave the trie stuck.
                let surplus = held.saturating_sub(deposit);
                T::Currency::release(&reason, owner, surplus, Precision::BestEffort)?;
            }
            Ordering::Equal => {}
        }
        record.deposit = deposit;
        Ok(())
    }
}
