//! The jobs that the chain keeps.

use super::{Sender, State, calls, storage_prefix};
use crate::{Error, Result};
use assay_job::{Challenge, JobId, Scheme, Share, Status, Worker};
use assay_randomx::Hash;
use std::{cmp::Reverse, iter};

/// A job in the types of Assay's runtime.
pub type Job = assay_job::Job<[u8; 32], u128, u32>;

impl State<'_> {
    /// A job that has not been cleared.
    pub async fn job(&self, id: JobId) -> Result<Job> {
        let job: Option<Job> = self.ask("JobsApi_job", id).await?;
        job.ok_or_else(|| Error::refused("UnknownJob", format!("there is no job {id}")))
    }

    /// An account's part in a job, once it has been paid for a share.
    pub async fn worker(&self, id: JobId, account: [u8; 32]) -> Result<Option<Worker>> {
        self.ask("JobsApi_worker", (id, account)).await
    }

    /// A job's workers, from the one with the most work.
    pub async fn workers(&self, id: JobId) -> Result<Vec<([u8; 32], Worker)>> {
        let mut workers: Vec<([u8; 32], Worker)> = self.ask("JobsApi_workers", id).await?;
        workers.sort_by_key(|(account, worker)| (Reverse(worker.shares), *account));
        Ok(workers)
    }

    /// What `account` must hash to find shares in `job`.
    pub async fn challenge(&self, id: JobId, job: &Job, account: [u8; 32]) -> Result<Challenge> {
        Ok(Challenge::new(&self.chain.at_number(0).await?.hash.0, id, &job.seed, &account))
    }

    /// Why the next block would take no share of `job` from `worker`, if so.
    pub async fn why_no_shares(&self, job: &Job, worker: Option<Worker>) -> Result<Option<Error>> {
        let number: u32 = self.storage(storage_prefix("System", "Number")).await?.unwrap_or(0);
        let reasons = [
            (job.status != Status::Open, "JobClosed", "the job is closed"),
            (job.shares_left() == 0, "BudgetSpent", "the job's budget is spent"),
            (number >= job.deadline, "DeadlinePassed", "the job's deadline has passed"),
            (
                worker.is_none() && job.workers >= job.terms.max_workers,
                "JobFull",
                "every worker's place in the job is taken",
            ),
        ];
        let reason = reasons.into_iter().find(|(holds, ..)| *holds);
        Ok(reason.map(|(_, code, message)| Error::refused(code, message)))
    }

    /// The most shares of `scheme` in one call.
    pub async fn max_shares(&self, scheme: &Scheme) -> Result<usize> {
        let name = match scheme {
            Scheme::Equihash { .. } => "MaxEquihashShares",
            Scheme::RandomX { .. } => "MaxRandomXShares",
        };
        Ok(self.constant::<u32>("Jobs", name).await? as usize)
    }
}

impl Sender<'_> {
    /// The length of a batch, up to `longest`, whose fee the signer can pay now, and the most that is.
    pub async fn affordable_batch(
        &self,
        id: JobId,
        scheme: &Scheme,
        longest: usize,
    ) -> Result<(usize, u128)> {
        let funds = self.chain.latest().await?.free_balance(self.signer.account()).await?;
        let solution = match scheme {
            Scheme::Equihash { params } => vec![0; params.solution_len()],
            Scheme::RandomX { .. } => Hash::default().into(),
        };
        let share = Share { nonce: 0, solution: solution.try_into().unwrap_or_default() };
        for len in iter::successors(Some(longest.max(1)), |&len| (len > 1).then_some(len / 2)) {
            let (fee, ..) =
                self.price(&calls::submit_shares(id, scheme, &vec![share.clone(); len])?).await?;
            if fee < funds {
                return Ok((len, fee));
            }
        }
        Err(Error::refused("CannotPayFee", "the signer cannot pay the fee for one share"))
    }

    /// Clears a job, or finishes doing so, and gives the deposit that came back.
    pub async fn clear_job(&mut self, id: JobId) -> Result<u128> {
        loop {
            let outcome = self.submit(&calls::clear_job(id, u32::MAX)).await?;
            if let Ok((_, refunded)) = outcome.event::<(JobId, u128)>("Jobs.Cleared") {
                return Ok(refunded);
            }
        }
    }
}
