//! Opening, enlarging, closing and clearing a job.
//!
//! The other pallets are parameters, so that the benchmarks can time this one on its own. FRAME undoes
//! the writes of a call that fails.

use crate::{
    BalanceOf, Config, Error, Event, Job, JobId, JobOf, Jobs, NextId, Pallet, Roster, Scheme,
    Status, Terms, WeightInfo, Workers, metering::Bill,
};
use frame_support::pallet_prelude::*;
use frame_system::{Pallet as System, pallet_prelude::BlockNumberFor};
use pallet_randomx::{Key, ManageKeys};
use pallet_sum_trie::{Format, KeepTries};
use sp_runtime::{
    ArithmeticError, Saturating,
    traits::{AccountIdConversion, CheckedDiv},
};

impl<T: Config> Pallet<T> {
    /// The account that owns every job's trie. Nobody can sign for it, and it holds no funds.
    pub fn keeper() -> T::AccountId {
        T::PalletId::get().into_account_truncating()
    }

    pub(crate) fn do_create<Tries: KeepTries<T::AccountId>, Keys: ManageKeys>(
        creator: T::AccountId,
        terms: Terms<BalanceOf<T>>,
        blocks: BlockNumberFor<T>,
        bill: &mut Bill,
    ) -> Result<JobId, DispatchError> {
        let max_shares = Self::check_terms(&terms)?;
        ensure!(!blocks.is_zero() && blocks <= T::MaxDuration::get(), Error::<T>::InvalidDuration);
        let deadline = System::<T>::block_number().checked_add(&blocks);
        let deadline = deadline.ok_or(Error::<T>::InvalidDuration)?;
        let id = NextId::<T>::get();
        let next_id = id.checked_add(1).ok_or(ArithmeticError::Overflow)?;

        if let Some(key) = key_of::<T>(&terms.scheme)? {
            bill.add(Keys::key_change_weight());
            Keys::retain(key)?;
        }
        if let Scheme::RandomX { version, .. } = terms.scheme {
            Keys::ensure_enabled(version)?;
        }
        let deposit = Self::deposit_for(terms.max_workers);
        Self::take_funds(id, &creator, terms.budget, deposit)?;
        bill.add(Tries::create_weight());
        let trie = Tries::create_kept(&Self::keeper(), Format::Sum)?;
        let seed = (System::<T>::parent_hash(), id).using_encoded(sp_io::hashing::blake2_256);

        let shares = 0;
        let workers = 0;
        let status = Status::Open;
        let job = Job {
            creator,
            terms,
            deadline,
            seed,
            trie,
            deposit,
            max_shares,
            shares,
            workers,
            status,
        };
        NextId::<T>::put(next_id);
        Jobs::<T>::insert(id, &job);
        let Job { creator, terms, .. } = job;
        Self::deposit_event(Event::Created { id, trie, creator, terms, deadline, deposit });
        Ok(id)
    }

    /// Gives the shares that the budget pays for.
    fn check_terms(terms: &Terms<BalanceOf<T>>) -> Result<u64, Error<T>> {
        ensure!(terms.difficulty > 0, Error::ZeroDifficulty);
        ensure!((1..=T::MaxWorkers::get()).contains(&terms.max_workers), Error::InvalidMaxWorkers);
        let shares = terms.budget.checked_div(&terms.reward).ok_or(Error::ZeroReward)?;
        let shares: u64 = shares.try_into().map_err(|_| Error::TooMuchWork)?;
        ensure!(shares > 0, Error::BudgetBelowReward);
        shares.checked_mul(terms.difficulty).map(|_| shares).ok_or(Error::TooMuchWork)
    }

    pub(crate) fn do_add_places(who: &T::AccountId, id: JobId, places: u32) -> DispatchResult {
        let mut job = Self::open_job(id)?;
        ensure!(job.creator == *who, Error::<T>::NotCreator);
        ensure!(System::<T>::block_number() <= job.deadline, Error::<T>::DeadlinePassed);
        ensure!(job.shares_left() > 0, Error::<T>::BudgetSpent);
        ensure!(places > 0, Error::<T>::NoPlaces);
        let max_workers = job.terms.max_workers.checked_add(places);
        let max_workers = max_workers.filter(|count| *count <= T::MaxWorkers::get());
        let max_workers = max_workers.ok_or(Error::<T>::InvalidMaxWorkers)?;

        // The old places keep the price at which they were bought.
        let further_deposit =
            Self::deposit_for(max_workers).saturating_sub(Self::deposit_for(job.terms.max_workers));
        Self::take_deposit(who, further_deposit)?;
        job.deposit.saturating_accrue(further_deposit);
        job.terms.max_workers = max_workers;
        Jobs::<T>::insert(id, &job);
        Self::deposit_event(Event::PlacesAdded { id, max_workers, deposit: job.deposit });
        Ok(())
    }

    pub(crate) fn do_close<Tries: KeepTries<T::AccountId>, Keys: ManageKeys>(
        id: JobId,
        is_forced: bool,
        bill: &mut Bill,
    ) -> DispatchResult {
        let job = Self::open_job(id)?;
        let now = System::<T>::block_number();
        ensure!(
            is_forced || now > job.deadline || job.shares_left() == 0,
            Error::<T>::JobStillOpen
        );

        if let Some(key) = key_of::<T>(&job.terms.scheme)? {
            bill.add(Keys::key_change_weight());
            Keys::release(key)?;
        }
        bill.add(Tries::seal_weight());
        let root = Tries::seal_kept(&Self::keeper(), job.trie)?;
        let returned = Self::return_budget(id, &job)?;
        let kept_until = now.saturating_add(T::Retention::get());
        Jobs::<T>::insert(id, Job { status: Status::Closed { root, kept_until }, ..job });
        Self::deposit_event(Event::Closed { id, root, returned });
        Ok(())
    }

    pub(crate) fn do_clear<Tries: KeepTries<T::AccountId>>(
        who: &T::AccountId,
        id: JobId,
        items: u32,
        bill: &mut Bill,
    ) -> DispatchResult {
        let mut job = Jobs::<T>::get(id).ok_or(Error::<T>::UnknownJob)?;
        ensure!(job.creator == *who, Error::<T>::NotCreator);
        let is_due = match job.status {
            Status::Open => false,
            Status::Closed { kept_until, .. } => System::<T>::block_number() > kept_until,
            Status::BeingCleared => true,
        };
        ensure!(is_due, Error::<T>::StillRetained);

        bill.add(T::WeightInfo::clear_workers(items.min(job.workers)));
        job.workers = Self::remove_workers(id, job.workers, items);
        if job.workers == 0 {
            let step = Tries::destroy_kept(&Self::keeper(), job.trie, items);
            bill.pass_on(Tries::destroy_weight(items), step)?;
        }
        if job.workers > 0 || Tries::exists(job.trie) {
            Jobs::<T>::insert(id, Job { status: Status::BeingCleared, ..job });
            return Ok(());
        }
        let refunded = Self::return_deposit(&job)?;
        Jobs::<T>::remove(id);
        Self::deposit_event(Event::Cleared { id, refunded });
        Ok(())
    }

    /// Deletes up to `most` of a job's `workers`, the latest first, and gives how many are left.
    pub(crate) fn remove_workers(id: JobId, workers: u32, most: u32) -> u32 {
        let left = workers.saturating_sub(most);
        for account in (left..workers).filter_map(|place| Roster::<T>::take(id, place)) {
            Workers::<T>::remove(id, account);
        }
        left
    }

    pub(crate) fn open_job(id: JobId) -> Result<JobOf<T>, Error<T>> {
        let job = Jobs::<T>::get(id).ok_or(Error::UnknownJob)?;
        ensure!(job.status == Status::Open, Error::JobClosed);
        Ok(job)
    }
}

/// The RandomX key that a job needs, if any.
fn key_of<T>(scheme: &Scheme) -> Result<Option<Key<'_>>, Error<T>> {
    match scheme {
        Scheme::Equihash { .. } => Ok(None),
        Scheme::RandomX { key, .. } => Key::new(key).map(Some).map_err(|_| Error::InvalidKeyLength),
    }
}
