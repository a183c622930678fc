//! What must hold of the whole storage. This reads all of it, so it is for `try_state` and tests.

use crate::{
    BalanceOf, Config, HoldReason, JobId, JobOf, Jobs, NextId, Pallet, Roster, Status, Workers,
};
use alloc::{collections::BTreeMap, vec::Vec};
use frame_support::{pallet_prelude::*, traits::fungible::InspectHold};
use pallet_sum_trie::KeepTries;
use sp_runtime::{SaturatedConversion, Saturating};

impl<T: Config> Pallet<T> {
    pub(crate) fn check_state() -> DispatchResult {
        let held = |reason: HoldReason, who: &_| T::Currency::balance_on_hold(&reason.into(), who);
        let mut deposits = BTreeMap::<T::AccountId, BalanceOf<T>>::new();
        for (id, job) in Jobs::<T>::iter() {
            Self::check_job(id, &job)?;
            let unpaid = if job.status == Status::Open { Self::unpaid(&job) } else { Zero::zero() };
            ensure!(
                held(HoldReason::Budget, &Self::escrow(id)) == unpaid,
                "what is held for a job is not its budget, less what was paid or returned"
            );
            deposits.entry(job.creator).or_default().saturating_accrue(job.deposit);
        }
        ensure!(
            deposits.iter().all(|(creator, due)| held(HoldReason::Storage, creator) == *due),
            "what is held from a creator is not the sum of their deposits"
        );
        let workers = Workers::<T>::iter_keys().map(|(id, _)| id);
        let places = Roster::<T>::iter_keys().map(|(id, _)| id);
        ensure!(workers.chain(places).all(Jobs::<T>::contains_key), "a worker belongs to no job");
        Ok(())
    }

    fn check_job(id: JobId, job: &JobOf<T>) -> DispatchResult {
        ensure!(id < NextId::<T>::get(), "a job has an id that is yet to be given out");
        ensure!(
            job.shares <= job.max_shares
                && job.terms.reward.saturating_mul(job.max_shares.saturated_into())
                    <= job.terms.budget,
            "a job pays more than its budget"
        );
        let mut workers = Self::workers(id);
        let mut roster: Vec<_> =
            (0..job.workers).map(|place| Roster::<T>::get(id, place)).collect();
        workers.sort_by(|a, b| a.0.cmp(&b.0));
        roster.sort();
        ensure!(
            job.workers <= job.terms.max_workers
                && workers
                    .iter()
                    .map(|(account, _)| Some(account))
                    .eq(roster.iter().map(Option::as_ref)),
            "a job's workers are not those of its roster"
        );
        if job.status == Status::BeingCleared {
            return Ok(());
        }

        let shares = workers.iter().map(|(_, worker)| worker.shares).fold(0, u64::saturating_add);
        ensure!(shares == job.shares, "what a job has paid is not what its workers have earned");
        let root = T::Tries::current_root(job.trie)?;
        ensure!(
            (root.digest().sum, root.digest().count) == (job.total_work(), job.workers.into()),
            "a job's trie does not hold its workers' work"
        );
        let has_moved = matches!(job.status, Status::Closed { root: sealed, .. } if sealed != root);
        ensure!(!has_moved, "a closed job's trie has changed");
        Ok(())
    }
}
