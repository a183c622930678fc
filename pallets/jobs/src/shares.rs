//! Checks a batch of shares, and credits it. All that is cheap comes before the first hash.

use crate::{
    Challenge, Config, Error, Event, JobId, JobOf, Jobs, Pallet, RandomXShare, Roster, Scheme,
    Share, Worker, Workers, metering::Bill,
};
use alloc::vec::Vec;
use assay_job::equihash_proof;
use frame_support::{
    pallet_prelude::*,
    traits::{
        fungible::Inspect,
        tokens::{DepositConsequence, Provenance},
    },
};
use frame_system::{Pallet as System, pallet_prelude::BlockNumberFor};
use pallet_equihash::{Params, VerifyEquihash};
use pallet_randomx::{Difficulty, Input, Key, Proof, VerifyRandomX};
use pallet_sum_trie::KeepTries;
use sp_runtime::{SaturatedConversion, Saturating};

/// The shares of one call.
#[derive(Clone, Copy)]
pub(crate) enum Batch<'a> {
    Equihash(Params, &'a [Share]),
    RandomX(&'a [RandomXShare]),
}

impl Batch<'_> {
    fn nonces(self) -> Vec<u64> {
        match self {
            Self::Equihash(_, shares) => shares.iter().map(|share| share.nonce).collect(),
            Self::RandomX(shares) => shares.iter().map(|share| share.nonce).collect(),
        }
    }
}

impl<T: Config> Pallet<T> {
    /// What `worker` must hash to find shares in a job.
    pub fn challenge(id: JobId, job: &JobOf<T>, worker: &T::AccountId) -> Challenge {
        let genesis = System::<T>::block_hash(BlockNumberFor::<T>::zero());
        Challenge::new(&genesis, id, &job.seed, worker)
    }

    pub(crate) fn do_submit<Tries, Equihash, RandomX>(
        who: T::AccountId,
        id: JobId,
        batch: Batch<'_>,
        bill: &mut Bill,
    ) -> DispatchResult
    where
        Tries: KeepTries<T::AccountId>,
        Equihash: VerifyEquihash,
        RandomX: VerifyRandomX,
    {
        let mut job = Self::open_job(id)?;
        let before = Workers::<T>::get(id, &who);
        let (shares, last_nonce) = Self::admit(&job, before, &batch.nonces())?;
        let paid = job.terms.reward.saturating_mul(shares.into());
        let receipt = T::Currency::can_deposit(&who, paid, Provenance::Extant);
        ensure!(receipt != DepositConsequence::BelowMinimum, Error::<T>::RewardBelowMinimum);
        let challenge = Self::challenge(id, &job, &who);
        Self::check_work::<Equihash, RandomX>(&job, &challenge, batch, shares as usize, bill)?;

        // The terms keep the job's shares, and so every sum here, within 64 bits.
        let earlier = before.map_or(0, |worker| worker.shares);
        let worker = Worker { shares: earlier.saturating_add(shares.into()), last_nonce };
        let leaf = job.terms.leaf(&who.encode(), worker.shares);
        bill.pass_on(Tries::update_weight(), Tries::update_kept(&Self::keeper(), job.trie, leaf))?;
        Self::pay(id, &who, paid)?;

        if before.is_none() {
            Roster::<T>::insert(id, job.workers, &who);
            job.workers.saturating_inc();
        }
        job.shares.saturating_accrue(shares.into());
        let work = job.terms.work_of(shares.into());
        Workers::<T>::insert(id, &who, worker);
        Jobs::<T>::insert(id, job);
        Self::deposit_event(Event::SharesAccepted { id, worker: who, shares, work, paid });
        Ok(())
    }

    /// How many of a batch's shares the job pays for, and the nonce of the last of those.
    fn admit(
        job: &JobOf<T>,
        worker: Option<Worker>,
        nonces: &[u64],
    ) -> Result<(u32, u64), Error<T>> {
        ensure!(System::<T>::block_number() <= job.deadline, Error::DeadlinePassed);
        ensure!(job.shares_left() > 0, Error::BudgetSpent);
        ensure!(worker.is_some() || job.workers < job.terms.max_workers, Error::JobFull);
        let since_last = worker.iter().map(|worker| &worker.last_nonce).chain(nonces);
        ensure!(since_last.is_sorted_by(|earlier, later| earlier < later), Error::StaleNonce);

        let payable = &nonces[..nonces.len().min(job.shares_left().saturated_into())];
        Ok((payable.len().saturated_into(), *payable.last().ok_or(Error::NoShares)?))
    }

    /// Checks the first `count` shares of a batch. Those of RandomX are hashed together, even if one is bad.
    pub(crate) fn check_work<Equihash: VerifyEquihash, RandomX: VerifyRandomX>(
        job: &JobOf<T>,
        challenge: &Challenge,
        batch: Batch<'_>,
        count: usize,
        bill: &mut Bill,
    ) -> DispatchResult {
        // Opening the job has checked its difficulty and its key.
        let difficulty = job.terms.share_difficulty().ok_or(Error::<T>::ZeroDifficulty)?;
        match (&job.terms.scheme, batch) {
            (Scheme::Equihash { params }, Batch::Equihash(claimed, shares))
                if *params == claimed =>
            {
                let shares = shares
                    .iter()
                    .take(count)
                    .map(|share| (challenge.input(share.nonce), &share.solution));
                for (input, solution) in shares.clone() {
                    ensure!(
                        solution.len() == claimed.solution_len(),
                        Error::<T>::WrongSolutionLength
                    );
                    let id = equihash_proof(claimed, &input, solution).id();
                    ensure!(difficulty.is_met_by(&id), Error::<T>::InsufficientWork);
                }
                for (input, solution) in shares {
                    bill.add(Equihash::solution_weight(claimed));
                    Equihash::verify_solution(&equihash_proof(claimed, &input, solution))?;
                }
                Ok(())
            }
            (Scheme::RandomX { version, key }, Batch::RandomX(shares)) => {
                let key = Key::new(key).map_err(|_| Error::<T>::InvalidKeyLength)?;
                let shares = shares.iter().take(count);
                for share in shares.clone() {
                    ensure!(difficulty.is_met_by(&share.solution), Error::<T>::InsufficientWork);
                }
                let inputs: Vec<_> =
                    shares.clone().map(|share| challenge.input(share.nonce)).collect();
                let mut proofs = Vec::with_capacity(inputs.len());
                for input in &inputs {
                    let input = Input::new(input).map_err(|_| "an account id is too long")?;
                    // The stated hash meets the difficulty, so the true one need only be the same.
                    proofs.push(Proof {
                        version: *version,
                        key,
                        input,
                        difficulty: Difficulty::ONE,
                    });
                }
                let hashes = RandomX::verify_proofs(&proofs, bill.used())?;
                ensure!(shares.map(|share| share.solution).eq(hashes), Error::<T>::WrongHash);
                Ok(())
            }
            _ => Err(Error::<T>::WrongScheme.into()),
        }
    }
}
