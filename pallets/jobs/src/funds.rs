//! Where a job's money is.
//!
//! The budget is held in an escrow account of the job's own. Held in the creator's, it would count
//! towards any freeze there, and rewards could carry frozen funds away. The deposit only ever goes back,
//! so it is held in the creator's.

use crate::{BalanceOf, Config, Error, HoldReason, JobId, JobOf, Pallet};
use assay_pallet_support::{release_up_to, still_held};
use frame_support::{
    pallet_prelude::*,
    traits::{
        fungible::{Inspect, Mutate, MutateHold},
        tokens::{
            DepositConsequence::BelowMinimum,
            Fortitude::{Force, Polite},
            Precision::Exact,
            Preservation::{Expendable, Preserve},
            Provenance,
            Restriction::Free,
        },
    },
};
use pallet_sum_trie::KeepTries;
use sp_runtime::{SaturatedConversion, Saturating, traits::TrailingZeroInput};

impl<T: Config> Pallet<T> {
    /// The account that holds a job's budget. Nobody can sign for it.
    pub fn escrow(id: JobId) -> T::AccountId {
        // Hashed, since a sub-account of a short account type would lose the id.
        let name = (T::PalletId::get(), id).using_encoded(sp_io::hashing::blake2_256);
        T::AccountId::decode(&mut TrailingZeroInput::new(&name)).unwrap_or_else(|_| Self::keeper())
    }

    /// The deposit for a job of `max_workers`, at today's prices. Workers choose their accounts, and so
    /// the trie's shape, which is why it covers the deepest.
    pub fn deposit_for(max_workers: u32) -> BalanceOf<T> {
        T::JobDeposit::get()
            .saturating_add(T::WorkerDeposit::get().saturating_mul(max_workers.into()))
            .saturating_add(T::Tries::largest_deposit(max_workers))
    }

    /// What is left of an open job's budget.
    pub(crate) fn unpaid(job: &JobOf<T>) -> BalanceOf<T> {
        let paid = job.terms.reward.saturating_mul(job.shares.saturated_into());
        job.terms.budget.saturating_sub(paid)
    }

    pub(crate) fn take_funds(
        id: JobId,
        creator: &T::AccountId,
        budget: BalanceOf<T>,
        deposit: BalanceOf<T>,
    ) -> DispatchResult {
        // The minimum balance keeps the escrow account open, however little of the budget is left.
        let escrow = Self::escrow(id);
        let moved = budget.saturating_add(T::Currency::minimum_balance());
        let spare = T::Currency::reducible_balance(creator, Preserve, Polite);
        let fits = moved.checked_add(&deposit).is_some_and(|total| total <= spare);
        ensure!(fits, Error::<T>::InsufficientFunds);
        T::Currency::transfer(creator, &escrow, moved, Preserve)?;
        T::Currency::hold(&HoldReason::Budget.into(), &escrow, budget)?;
        Self::take_deposit(creator, deposit)
    }

    pub(crate) fn take_deposit(creator: &T::AccountId, deposit: BalanceOf<T>) -> DispatchResult {
        let spare = T::Currency::reducible_balance(creator, Preserve, Polite);
        ensure!(deposit <= spare, Error::<T>::InsufficientFunds);
        T::Currency::hold(&HoldReason::Storage.into(), creator, deposit)
    }

    pub(crate) fn pay(id: JobId, to: &T::AccountId, amount: BalanceOf<T>) -> DispatchResult {
        // By force, since a stranger may be able to freeze an account, as by a vested transfer.
        let reason = HoldReason::Budget.into();
        let escrow = Self::escrow(id);
        T::Currency::transfer_on_hold(&reason, &escrow, to, amount, Exact, Free, Force).map(drop)
    }

    /// Empties the escrow account into the creator's, and returns how much of that was budget.
    pub(crate) fn return_budget(id: JobId, job: &JobOf<T>) -> Result<BalanceOf<T>, DispatchError> {
        let reason = HoldReason::Budget.into();
        let escrow = Self::escrow(id);
        let unpaid = still_held::<_, T::Currency>(&reason, &escrow, Self::unpaid(job));
        match T::Currency::can_deposit(&job.creator, unpaid, Provenance::Extant) {
            _ if unpaid.is_zero() => {}
            // Too little to open the creator's account again, so it goes with the minimum balance.
            BelowMinimum => T::Currency::release(&reason, &escrow, unpaid, Exact).map(drop)?,
            _ => Self::pay(id, &job.creator, unpaid)?,
        }
        let rest = T::Currency::reducible_balance(&escrow, Expendable, Polite);
        if !rest.is_zero() {
            T::Currency::transfer(&escrow, &job.creator, rest, Expendable)?;
        }
        Ok(unpaid)
    }

    pub(crate) fn return_deposit(job: &JobOf<T>) -> Result<BalanceOf<T>, DispatchError> {
        release_up_to::<_, T::Currency>(&HoldReason::Storage.into(), &job.creator, job.deposit)
    }
}
