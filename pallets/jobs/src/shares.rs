//! Checks a batch of shares, and credits it. All that is cheap comes before the first hash.

use crate::{
    BalanceOf, Challenge, Config, Error, Event, JobId, JobOf, Jobs, Pallet, RandomXShare, Roster,
    Scheme, Share, Worker, Workers,
};
use alloc::vec::Vec;
use assay_job::{EquihashInput, RandomXInput, equihash_proof, equihash_result, randomx_result};
use assay_pallet_support::pass_on;
use frame_support::{
    pallet_prelude::*,
    traits::{
        fungible::Inspect,
        tokens::{DepositConsequence, Provenance},
    },
};
use frame_system::{Pallet as System, pallet_prelude::BlockNumberFor};
use pallet_equihash::{Params, VerifyEquihash};
use pallet_randomx::{Difficulty, Input, Key, Proof, VerifyRandomX, Version};
use pallet_sum_trie::{KeepTries, Leaf};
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

/// What a batch earns if its work is valid.
pub(crate) struct Credit<T: Config> {
    id: JobId,
    pub job: JobOf<T>,
    who: T::AccountId,
    is_new_worker: bool,
    /// The worker's record afterwards.
    worker: Worker,
    /// How many of the batch's shares the job pays for.
    shares: u32,
    paid: BalanceOf<T>,
}

impl<T: Config> Credit<T> {
    pub fn challenge(&self) -> Challenge {
        Pallet::<T>::challenge(self.id, &self.job, &self.who)
    }

    /// The worker's leaf afterwards.
    pub fn leaf(&self) -> Leaf {
        self.job.terms.leaf(&self.who.encode(), self.worker.shares)
    }
}

impl<T: Config> Pallet<T> {
    /// What `worker` must hash to find shares in a job.
    pub fn challenge(id: JobId, job: &JobOf<T>, worker: &T::AccountId) -> Challenge {
        let genesis = System::<T>::block_hash(BlockNumberFor::<T>::zero());
        Challenge::new(&genesis, id, &job.seed, worker)
    }

    pub(crate) fn do_submit(
        who: T::AccountId,
        id: JobId,
        batch: Batch<'_>,
        used: &mut Weight,
    ) -> DispatchResult {
        let credit = Self::credit_for(who, id, batch)?;
        Self::check_work(&credit, batch, used)?;
        let update = T::Tries::update_kept(&Self::keeper(), credit.job.trie, credit.leaf());
        pass_on(used, T::Tries::update_weight(), update)?;
        Self::grant(credit)
    }

    /// Makes every check of a batch but those of its work.
    pub(crate) fn credit_for(
        who: T::AccountId,
        id: JobId,
        batch: Batch<'_>,
    ) -> Result<Credit<T>, Error<T>> {
        let job = Self::open_job(id)?;
        let before = Workers::<T>::get(id, &who);
        let (shares, last_nonce) = Self::admit(&job, before, &batch.nonces())?;
        let paid = job.terms.reward.saturating_mul(shares.into());
        let consequence = T::Currency::can_deposit(&who, paid, Provenance::Extant);
        ensure!(consequence != DepositConsequence::BelowMinimum, Error::RewardBelowMinimum);

        // The terms keep the job's shares, and so every sum here, within 64 bits.
        let earlier = before.map_or(0, |worker| worker.shares);
        let worker = Worker { shares: earlier.saturating_add(shares.into()), last_nonce };
        Ok(Credit { id, job, who, is_new_worker: before.is_none(), worker, shares, paid })
    }

    /// Pays the worker, and records its shares.
    pub(crate) fn grant(credit: Credit<T>) -> DispatchResult {
        let Credit { id, mut job, who, is_new_worker, worker, shares, paid } = credit;
        Self::pay(id, &who, paid)?;
        if is_new_worker {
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

    /// Checks the shares that are paid for. Those of RandomX are hashed together, even if one is bad.
    fn check_work(credit: &Credit<T>, batch: Batch<'_>, used: &mut Weight) -> DispatchResult {
        let terms = &credit.job.terms;
        // Opening the job has checked its difficulty and its key.
        let difficulty = terms.share_difficulty().ok_or(Error::<T>::ZeroDifficulty)?;
        let challenge = credit.challenge();
        let count = credit.shares as usize;
        match (&terms.scheme, batch) {
            (&Scheme::Equihash { params }, Batch::Equihash(claimed, shares))
                if params == claimed =>
            {
                let shares = &shares[..count.min(shares.len())];
                let inputs = Self::equihash_inputs(&challenge, params, difficulty, shares)?;
                for (input, share) in inputs.iter().zip(shares) {
                    used.saturating_accrue(T::Equihash::solution_weight(params));
                    T::Equihash::verify_solution(&equihash_proof(params, input, &share.solution))?;
                }
                Ok(())
            }
            (Scheme::RandomX { version, key }, Batch::RandomX(shares)) => {
                let shares = &shares[..count.min(shares.len())];
                let inputs = Self::randomx_inputs(&challenge, *version, difficulty, shares)?;
                let proofs = Self::randomx_proofs(*version, key, &inputs)?;
                let hashes = T::RandomX::verify_proofs(&proofs, used)?;
                ensure!(
                    shares.iter().map(|share| share.solution).eq(hashes),
                    Error::<T>::WrongHash
                );
                Ok(())
            }
            _ => Err(Error::<T>::WrongScheme.into()),
        }
    }

    /// Checks each share's length and difficulty, and returns its input.
    pub(crate) fn equihash_inputs(
        challenge: &Challenge,
        params: Params,
        difficulty: Difficulty,
        shares: &[Share],
    ) -> Result<Vec<EquihashInput>, Error<T>> {
        let input_of = |share: &Share| {
            ensure!(share.solution.len() == params.solution_len(), Error::WrongSolutionLength);
            let input = challenge.equihash_input(share.nonce);
            let result = equihash_result(&input, &share.solution);
            ensure!(difficulty.is_met_by(&result), Error::InsufficientWork);
            Ok(input)
        };
        shares.iter().map(input_of).collect()
    }

    /// Checks that each share's stated hash meets the difficulty, and returns its input.
    pub(crate) fn randomx_inputs(
        challenge: &Challenge,
        version: Version,
        difficulty: Difficulty,
        shares: &[RandomXShare],
    ) -> Result<Vec<RandomXInput>, Error<T>> {
        let input_of = |share: &RandomXShare| {
            let input = challenge.randomx_input(share.nonce);
            let result = randomx_result(version, &input, &share.solution);
            ensure!(difficulty.is_met_by(&result), Error::InsufficientWork);
            Ok(input)
        };
        shares.iter().map(input_of).collect()
    }

    /// The stated hashes meet the difficulty, so the true ones need only be the same.
    pub(crate) fn randomx_proofs<'a>(
        version: Version,
        key: &'a [u8],
        inputs: &'a [RandomXInput],
    ) -> Result<Vec<Proof<'a>>, DispatchError> {
        let key = Key::new(key).map_err(|_| Error::<T>::InvalidKeyLength)?;
        let proof_of = |input: &'a RandomXInput| {
            let input = Input::new(input).map_err(|_| "a share's input is too long")?;
            Ok(Proof { version, key, input, difficulty: Difficulty::ONE })
        };
        inputs.iter().map(proof_of).collect()
    }
}
