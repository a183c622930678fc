//! The jobs that the chain keeps.

use crate::{
    calls,
    error::{Error, Refusal, Rejection, Result},
    generated::{
        AccountId, Balance,
        runtime::{
            self,
            jobs::{Error as JobError, events::Cleared},
        },
    },
    outcome::Outcome,
    pending::Pending,
    room::Capacity,
    sender::{Quote, Sender},
    state::State,
};
use assay_job::{Challenge, JobId, RandomXShare, SHARE_LAYOUT, Scheme, Share, Status, Worker};
use assay_randomx::Hash;
use std::cmp::Reverse;
use subxt::transactions::Payload;

/// A job in the types of Assay's runtime.
pub type Job = assay_job::Job<AccountId, Balance, u32>;

impl State {
    /// A job that has not been cleared.
    pub async fn job(&self, id: JobId) -> Result<Job> {
        let job = self.call_api(runtime::runtime_apis().jobs_api().job(id)).await?;
        let unknown = || Refusal::by_jobs(JobError::UnknownJob, format!("there is no job {id}"));
        Ok(job.ok_or_else(unknown)?.0)
    }

    /// Every job that has not been cleared, oldest first.
    pub async fn jobs(&self) -> Result<Vec<(JobId, Job)>> {
        let jobs = self.entries(runtime::storage().jobs().jobs()).await?;
        Ok(jobs.into_iter().map(|(id, job)| (id, job.0)).collect())
    }

    /// An account's part in a job, once it has been paid for a share.
    pub async fn worker(&self, id: JobId, account: AccountId) -> Result<Option<Worker>> {
        let worker = self.call_api(runtime::runtime_apis().jobs_api().worker(id, account)).await?;
        Ok(worker.map(|worker| worker.0))
    }

    /// A job's workers, from the one with the most work.
    pub async fn workers(&self, id: JobId) -> Result<Vec<(AccountId, Worker)>> {
        let workers = self.call_api(runtime::runtime_apis().jobs_api().workers(id)).await?;
        let mut workers: Vec<_> =
            workers.into_iter().map(|(who, worker)| (who, worker.0)).collect();
        workers.sort_by_key(|(account, worker)| (Reverse(worker.shares), account.0));
        Ok(workers)
    }

    /// What `account` must hash to find shares in `job`. It fails if the chain lays shares out otherwise.
    pub fn challenge(&self, id: JobId, job: &Job, account: AccountId) -> Result<Challenge> {
        // A runtime of the first layout does not state it.
        let layout = self.constant(runtime::constants().jobs().share_layout()).unwrap_or(1);
        if layout != SHARE_LAYOUT {
            let cause = format!(
                "the chain takes shares of layout {layout}, and this client makes those of {SHARE_LAYOUT}; \
                 upgrade whichever is older"
            );
            return Err(Error::incompatible("Jobs", "ShareLayout", cause));
        }
        Ok(Challenge::new(&self.genesis_hash.0, id, &job.seed, &account.0))
    }

    /// The deposit that a new job with so many places would hold.
    pub async fn job_deposit(&self, max_workers: u32) -> Result<Balance> {
        self.call_api(runtime::runtime_apis().jobs_api().deposit(max_workers)).await
    }

    /// The most places, up to `most`, whose deposit is within `funds`. It is at least 1.
    pub async fn places_within(&self, funds: Balance, most: u32) -> Result<u32> {
        let (mut lowest, mut highest) = (1, most);
        while lowest < highest {
            let middle = lowest + (highest - lowest).div_ceil(2);
            if self.job_deposit(middle).await? <= funds {
                lowest = middle;
            } else {
                highest = middle - 1;
            }
        }
        Ok(lowest)
    }

    /// Why the next block would take no share of `job` from `worker`, if so.
    pub fn why_no_shares(&self, job: &Job, worker: Option<Worker>) -> Option<Refusal> {
        let (error, message) = if job.status != Status::Open {
            (JobError::JobClosed, "the job is closed")
        } else if job.shares_left() == 0 {
            (JobError::BudgetSpent, "the job's budget is spent")
        } else if self.number() >= job.deadline.into() {
            (JobError::DeadlinePassed, "the job's deadline has passed")
        } else if worker.is_none() && job.workers >= job.terms.max_workers {
            (JobError::JobFull, "every worker's place in the job is taken")
        } else {
            return None;
        };
        Some(Refusal::by_jobs(error, message))
    }

    /// The most shares of `scheme` in one call.
    pub fn max_shares(&self, scheme: &Scheme) -> Result<usize> {
        let constants = runtime::constants().jobs();
        let most = match scheme {
            Scheme::Equihash { .. } => self.constant(constants.max_equihash_shares())?,
            Scheme::RandomX { .. } => self.constant(constants.max_random_x_shares())?,
        };
        Ok(most as usize)
    }
}

impl Sender {
    /// Sends shares of either scheme, and waits for their block.
    pub async fn submit_shares(
        &mut self,
        id: JobId,
        scheme: &Scheme,
        shares: &[Share],
    ) -> Result<Outcome> {
        match *scheme {
            Scheme::Equihash { params } => {
                self.submit(&calls::submit_equihash(id, params, shares)).await
            }
            Scheme::RandomX { .. } => {
                self.submit(&calls::submit_randomx(id, &with_hashes(shares)?)).await
            }
        }
    }

    /// Sends `shares` in batches of `batch_len`, as far as they fit one block, and waits for them.
    ///
    /// It returns each batch's outcome in turn, and ends early at a failure that leaves the later ones in doubt.
    pub async fn submit_share_batches(
        &mut self,
        id: JobId,
        scheme: &Scheme,
        shares: &[Share],
        batch_len: usize,
    ) -> Vec<Result<Outcome>> {
        if shares.len() <= batch_len {
            return vec![self.submit_shares(id, scheme, shares).await];
        }
        if let Scheme::Equihash { params } = *scheme {
            let batches =
                shares.chunks(batch_len).map(|batch| calls::submit_equihash(id, params, batch));
            return self.submit_in_turn(&Vec::from_iter(batches)).await;
        }
        let shares = match with_hashes(shares) {
            Ok(shares) => shares,
            Err(error) => return vec![Err(error)],
        };
        let batches = shares.chunks(batch_len).map(|batch| calls::submit_randomx(id, batch));
        self.submit_in_turn(&Vec::from_iter(batches)).await
    }

    /// No batch is sent again, since one that came after a later batch would pay its fee for nothing.
    async fn submit_in_turn(&mut self, calls: &[impl Payload]) -> Vec<Result<Outcome>> {
        let mut sent = Vec::new();
        let failure = self.send_one_block(calls, &mut sent).await.err();
        let mut outcomes = Vec::new();
        for pending in sent {
            let outcome = self.finish(pending, self.chain.wait).await;
            let is_in_doubt = outcome.as_ref().is_err_and(|error| error.receipt().is_none());
            outcomes.push(outcome);
            if is_in_doubt {
                return outcomes;
            }
        }
        outcomes.extend(failure.map(Err));
        outcomes
    }

    async fn send_one_block(
        &mut self,
        calls: &[impl Payload],
        sent: &mut Vec<Pending>,
    ) -> Result<()> {
        let capacity = Capacity::new(&self.chain.best().await?)?;
        let mut quotes = Vec::new();
        for call in calls {
            quotes.push(self.quote(call).await?);
            if !sent.is_empty() && capacity.blocks_for(quotes.iter()) > 1 {
                break;
            }
            sent.push(self.send(call).await?);
        }
        Ok(())
    }

    /// The length of a batch, up to `longest`, whose fee the signer can pay now.
    pub async fn affordable_batch(
        &self,
        id: JobId,
        scheme: &Scheme,
        longest: usize,
    ) -> Result<usize> {
        let funds = self.chain.latest().await?.funds(self.account()).await?.free;
        let mut len = longest.max(1);
        while len > 0 {
            let fee = self.quote_shares(id, scheme, len).await?.fee;
            if fee < funds {
                return Ok(len);
            }
            len /= 2;
        }
        Err(Rejection::CannotPayFee.into())
    }

    /// Prices a batch of `count` shares, without sending it.
    pub async fn quote_shares(&self, id: JobId, scheme: &Scheme, count: usize) -> Result<Quote> {
        match *scheme {
            Scheme::Equihash { params } => {
                let solution = vec![0; params.solution_len()].try_into().unwrap_or_default();
                let shares = vec![Share { nonce: 0, solution }; count];
                self.quote(&calls::submit_equihash(id, params, &shares)).await
            }
            Scheme::RandomX { .. } => {
                let shares = vec![RandomXShare { nonce: 0, solution: Hash::default() }; count];
                self.quote(&calls::submit_randomx(id, &shares)).await
            }
        }
    }

    /// Clears a job, or finishes doing so, and returns the deposit that came back.
    pub async fn clear_job(&mut self, id: JobId) -> Result<Balance> {
        loop {
            let outcome = self.submit(&calls::clear_job(id, u32::MAX)).await?;
            if let Some(cleared) = outcome.find_event::<Cleared>()? {
                return Ok(cleared.refunded);
            }
        }
    }
}

fn with_hashes(shares: &[Share]) -> Result<Vec<RandomXShare>> {
    let hashes: Result<_, _> = shares.iter().map(RandomXShare::try_from).collect();
    hashes.map_err(|_| {
        Refusal::by_jobs(JobError::WrongSolutionLength, "a RandomX hash has 32 bytes").into()
    })
}
