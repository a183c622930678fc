//! This pallet's own part of each call, for a job with the longest record.

use crate::{
    BalanceOf, Config, JobId, JobOf, Jobs, Pallet, RandomXShare, Scheme, Share, Status, Terms,
    Workers, shares::Batch,
};
use alloc::vec;
use assay_pallet_support::carry;
use core::hint::black_box;
use frame_benchmarking::v2::*;
use frame_support::{
    pallet_prelude::*,
    traits::fungible::{Inspect, Unbalanced},
};
use frame_system::{Pallet as System, pallet_prelude::BlockNumberFor};
use pallet_equihash::Params;
use pallet_randomx::{Difficulty, Version};
use pallet_sum_trie::{Digest, Root};
use sp_runtime::{Saturating, traits::Bounded};

const PARAMS: Params = Params::N200K9;
const RANDOMX_SHARE: RandomXShare = Share { nonce: 0, solution: [0; 32] };

fn randomx() -> Scheme {
    Scheme::RandomX { version: Version::V1, key: BoundedVec::truncate_from(vec![7; 256]) }
}

/// A creator who can pay for terms under which every share opens its worker's account.
fn offer<T: Config>(scheme: Scheme) -> Result<(T::AccountId, Terms<BalanceOf<T>>), BenchmarkError> {
    let creator = account("creator", 0, 0);
    let max_workers = T::MaxWorkers::get();
    let reward = T::Currency::minimum_balance().max(One::one());
    let budget = reward.saturating_mul(max_workers.saturating_add(1).into());
    // One minimum balance stays, and one goes to the escrow account.
    let funds = budget
        .saturating_add(reward.saturating_add(reward))
        .saturating_add(Pallet::<T>::deposit_for(max_workers));
    T::Currency::write_balance(&creator, funds)?;
    Ok((creator, Terms { scheme, difficulty: 1, reward, budget, max_workers }))
}

fn create_without_trie<T: Config>(
    creator: T::AccountId,
    terms: Terms<BalanceOf<T>>,
) -> Result<JobId, DispatchError> {
    let (id, job) = Pallet::<T>::draft(creator, terms, One::one())?;
    Pallet::<T>::take_funds(id, &job.creator, job.terms.budget, job.deposit)?;
    black_box(Pallet::<T>::keeper());
    Pallet::<T>::store_new(id, job);
    Ok(id)
}

fn open<T: Config>(scheme: Scheme) -> Result<(JobId, JobOf<T>), BenchmarkError> {
    let (creator, terms) = offer::<T>(scheme)?;
    let id = create_without_trie::<T>(creator, terms)?;
    Ok((id, Jobs::<T>::get(id).ok_or("there is no job")?))
}

fn submit<T: Config>(id: JobId, worker: T::AccountId) -> DispatchResult {
    let credit = Pallet::<T>::credit_for(worker, id, Batch::RandomX(&[RANDOMX_SHARE]))?;
    black_box((credit.challenge(), credit.leaf(), Pallet::<T>::keeper()));
    Pallet::<T>::grant(credit)
}

fn close_without_trie<T: Config>(id: JobId) -> DispatchResult {
    let job = Pallet::<T>::closable_job(id, false)?;
    black_box(Pallet::<T>::keeper());
    Pallet::<T>::store_closed(id, job, Root::Sum(Digest::EMPTY))
}

fn pass_deadline<T: Config>(job: &JobOf<T>) {
    System::<T>::set_block_number(job.deadline.saturating_plus_one());
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn create() -> Result<(), BenchmarkError> {
        let (creator, terms) = offer::<T>(randomx())?;
        #[block]
        {
            create_without_trie::<T>(creator, terms)?;
        }
        assert_eq!(Jobs::<T>::iter().count(), 1);
        Ok(())
    }

    #[benchmark]
    fn add_places() -> Result<(), BenchmarkError> {
        let (creator, terms) = offer::<T>(randomx())?;
        let terms = Terms { max_workers: 1, ..terms };
        let id = create_without_trie::<T>(creator.clone(), terms)?;
        #[block]
        {
            Pallet::<T>::do_add_places(&creator, id, T::MaxWorkers::get().saturating_less_one())?;
        }
        assert!(
            Jobs::<T>::get(id).is_some_and(|job| job.terms.max_workers == T::MaxWorkers::get())
        );
        Ok(())
    }

    #[benchmark]
    fn credit() -> Result<(), BenchmarkError> {
        // Not whitelisted: a proxy or a multisig can send the call, so the fee may not have read it.
        let ((id, job), worker) = (open::<T>(randomx())?, account::<T::AccountId>("worker", 0, 0));
        let sender = worker.clone();
        #[block]
        {
            submit::<T>(id, sender)?;
        }
        assert_eq!(T::Currency::balance(&worker), job.terms.reward);
        Ok(())
    }

    #[benchmark]
    fn equihash_shares(
        s: Linear<0, { T::MaxEquihashShares::get() }>,
    ) -> Result<(), BenchmarkError> {
        let (id, job) = open::<T>(Scheme::Equihash { params: PARAMS })?;
        let challenge = Pallet::<T>::challenge(id, &job, &job.creator);
        let solution = BoundedVec::truncate_from(vec![7; PARAMS.solution_len()]);
        let shares = vec![Share { nonce: 0, solution }; s as usize];
        #[block]
        {
            let shares = carry::<T, _>(shares)?;
            let inputs = Pallet::<T>::equihash_inputs(&challenge, PARAMS, Difficulty::ONE, &shares);
            black_box(inputs.map_err(<&str>::from)?);
        }
        Ok(())
    }

    #[benchmark]
    fn randomx_shares(s: Linear<0, { T::MaxRandomXShares::get() }>) -> Result<(), BenchmarkError> {
        let (id, job) = open::<T>(randomx())?;
        let challenge = Pallet::<T>::challenge(id, &job, &job.creator);
        let shares = vec![RANDOMX_SHARE; s as usize];
        #[block]
        {
            let shares = carry::<T, _>(shares)?;
            let inputs =
                Pallet::<T>::randomx_inputs(&challenge, Version::V2, Difficulty::ONE, &shares);
            let inputs = inputs.map_err(<&str>::from)?;
            black_box(Pallet::<T>::randomx_proofs(Version::V1, &[7], &inputs)?);
            assert!(shares.iter().all(|share| share.solution == black_box(RANDOMX_SHARE.solution)));
        }
        Ok(())
    }

    #[benchmark]
    fn close() -> Result<(), BenchmarkError> {
        let (id, job) = open::<T>(randomx())?;
        pass_deadline::<T>(&job);
        #[block]
        {
            close_without_trie::<T>(id)?;
        }
        assert!(Jobs::<T>::get(id).is_some_and(|job| job.status != Status::Open));
        Ok(())
    }

    #[benchmark]
    fn clear() -> Result<(), BenchmarkError> {
        let (id, job) = open::<T>(randomx())?;
        pass_deadline::<T>(&job);
        close_without_trie::<T>(id)?;
        System::<T>::set_block_number(BlockNumberFor::<T>::max_value());
        #[block]
        {
            let job = Pallet::<T>::clearable_job(&job.creator, id).map_err(<&str>::from)?;
            black_box(Pallet::<T>::keeper());
            Pallet::<T>::remove_job(id, &job)?;
        }
        assert!(!Jobs::<T>::contains_key(id));
        Ok(())
    }

    #[benchmark]
    fn clear_workers(
        w: Linear<1, { T::MaxClearItems::get().min(T::MaxWorkers::get()) }>,
    ) -> Result<(), BenchmarkError> {
        let (id, _) = open::<T>(randomx())?;
        (0..w).try_for_each(|number| submit::<T>(id, account("worker", number, 0)))?;
        #[block]
        {
            Pallet::<T>::remove_workers(id, w, w);
        }
        assert_eq!(Workers::<T>::iter_prefix(id).count(), 0);
        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, crate::tests::mock::genesis(), crate::tests::mock::Test);
}
