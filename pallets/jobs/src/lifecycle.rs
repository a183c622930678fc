//! Opening, enlarging, closing and clearing a job.
//!
//! Each call alternates between this pallet's own steps, which its benchmarks time, and calls of other
//! pallets, which state their weights. FRAME undoes the writes of a call that fails.

use crate::{
    BalanceOf, Config, Error, Event, Job, JobId, JobOf, Jobs, NextId, Pallet, Roster, Scheme,
    Status, Terms, WeightInfo, Workers,
};
use assay_pallet_support::pass_on;
use frame_support::pallet_prelude::*;
use frame_system::{Pallet as System, pallet_prelude::BlockNumberFor};
use pallet_randomx::{Key, ManageKeys};
use pallet_sum_trie::{Format, KeepTries, Root, TrieId};
use sp_runtime::{
    ArithmeticError, Saturating,
    traits::{AccountIdConversion, CheckedDiv},
};

impl<T: Config> Pallet<T> {
    /// The account that owns every job's trie. Nobody can sign for it, and it holds no funds.
    pub fn keeper() -> T::AccountId {
        T::PalletId::get().into_account_truncating()
    }

    pub(crate) fn do_create(
        creator: T::AccountId,
        terms: Terms<BalanceOf<T>>,
        blocks: BlockNumberFor<T>,
        used: &mut Weight,
    ) -> DispatchResult {
        let (id, job) = Self::draft(creator, terms, blocks)?;
        if let Some(key) = key_of::<T>(&job.terms.scheme)? {
            used.saturating_accrue(T::RandomX::key_change_weight());
            T::RandomX::retain(key)?;
        }
        if let Scheme::RandomX { version, .. } = job.terms.scheme {
            T::RandomX::ensure_enabled(version)?;
        }
        Self::take_funds(id, &job.creator, job.terms.budget, job.deposit)?;
        used.saturating_accrue(T::Tries::create_weight());
        let trie = T::Tries::create_kept(&Self::keeper(), Format::Sum)?;
        Self::store_new(id, Job { trie, ..job });
        Ok(())
    }

    /// Checks a new job, and takes an id for it. It has neither funds nor a trie yet.
    pub(crate) fn draft(
        creator: T::AccountId,
        terms: Terms<BalanceOf<T>>,
        blocks: BlockNumberFor<T>,
    ) -> Result<(JobId, JobOf<T>), DispatchError> {
        let max_shares = Self::check_terms(&terms)?;
        ensure!(!blocks.is_zero() && blocks <= T::MaxDuration::get(), Error::<T>::InvalidDuration);
        let deadline = System::<T>::block_number().checked_add(&blocks);
        let deadline = deadline.ok_or(Error::<T>::InvalidDuration)?;
        let id = NextId::<T>::get();
        NextId::<T>::put(id.checked_add(1).ok_or(ArithmeticError::Overflow)?);

        let job = Job {
            creator,
            deposit: Self::deposit_for(terms.max_workers),
            terms,
            deadline,
            seed: (System::<T>::parent_hash(), id).using_encoded(sp_io::hashing::blake2_256),
            trie: TrieId::MAX,
            max_shares,
            shares: 0,
            workers: 0,
            status: Status::Open,
        };
        Ok((id, job))
    }

    pub(crate) fn store_new(id: JobId, job: JobOf<T>) {
        Jobs::<T>::insert(id, &job);
        let Job { trie, creator, terms, deadline, deposit, .. } = job;
        Self::deposit_event(Event::Created { id, trie, creator, terms, deadline, deposit });
    }

    /// Returns the shares that the budget pays for.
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

    pub(crate) fn do_close(id: JobId, is_forced: bool, used: &mut Weight) -> DispatchResult {
        let job = Self::closable_job(id, is_forced)?;
        if let Some(key) = key_of::<T>(&job.terms.scheme)? {
            used.saturating_accrue(T::RandomX::key_change_weight());
            T::RandomX::release(key)?;
        }
        used.saturating_accrue(T::Tries::seal_weight());
        let root = T::Tries::seal_kept(&Self::keeper(), job.trie)?;
        Self::store_closed(id, job, root)
    }

    pub(crate) fn closable_job(id: JobId, is_forced: bool) -> Result<JobOf<T>, Error<T>> {
        let job = Self::open_job(id)?;
        let has_ended = System::<T>::block_number() > job.deadline || job.shares_left() == 0;
        ensure!(is_forced || has_ended, Error::JobStillOpen);
        Ok(job)
    }

    pub(crate) fn store_closed(id: JobId, job: JobOf<T>, root: Root) -> DispatchResult {
        let returned = Self::return_budget(id, &job)?;
        let kept_until = System::<T>::block_number().saturating_add(T::Retention::get());
        Jobs::<T>::insert(id, Job { status: Status::Closed { root, kept_until }, ..job });
        Self::deposit_event(Event::Closed { id, root, returned });
        Ok(())
    }

    pub(crate) fn do_clear(
        who: &T::AccountId,
        id: JobId,
        items: u32,
        used: &mut Weight,
    ) -> DispatchResult {
        let mut job = Self::clearable_job(who, id)?;
        used.saturating_accrue(T::WeightInfo::clear_workers(items.min(job.workers)));
        job.workers = Self::remove_workers(id, job.workers, items);
        if job.workers == 0 {
            let step = T::Tries::destroy_kept(&Self::keeper(), job.trie, items);
            pass_on(used, T::Tries::destroy_weight(items), step)?;
        }
        if job.workers > 0 || T::Tries::exists(job.trie) {
            Jobs::<T>::insert(id, Job { status: Status::BeingCleared, ..job });
            return Ok(());
        }
        Self::remove_job(id, &job)
    }

    pub(crate) fn clearable_job(who: &T::AccountId, id: JobId) -> Result<JobOf<T>, Error<T>> {
        let job = Jobs::<T>::get(id).ok_or(Error::UnknownJob)?;
        ensure!(job.creator == *who, Error::NotCreator);
        let is_due = match job.status {
            Status::Open => false,
            Status::Closed { kept_until, .. } => System::<T>::block_number() > kept_until,
            Status::BeingCleared => true,
        };
        ensure!(is_due, Error::StillRetained);
        Ok(job)
    }

    pub(crate) fn remove_job(id: JobId, job: &JobOf<T>) -> DispatchResult {
        let refunded = Self::return_deposit(job)?;
        Jobs::<T>::remove(id);
        Self::deposit_event(Event::Cleared { id, refunded });
        Ok(())
    }

    /// Deletes up to `most` of a job's `workers`, the latest first, and returns how many are left.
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
