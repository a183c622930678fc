//! The checks before any work on a job.

use crate::{
    error::{Error, Result},
    settings::Settings,
};
use assay_job::{Challenge, JobId, Scheme, Worker};
use assay_sdk::{Balance, Chain, Endpoint, Job, Sender, Signer, State};
use assay_stratum::Puzzle;
use assay_work::Difficulty;

/// Hashing is nearly all of such a batch's fee, and a longer one finds no room in a busy block.
const MAX_RANDOMX_BATCH: usize = 8;

/// A job that would take one account's shares.
pub struct Assignment {
    pub endpoint: Endpoint,
    pub chain: Chain,
    pub signer: Signer,
    pub settings: Settings,
    pub id: JobId,
    pub job: Job,
    /// The account's part in the job before this run.
    pub worker: Option<Worker>,
    pub challenge: Challenge,
    pub expected_shares: u64,
    pub max_batch_len: usize,
    /// Under the most while the signer cannot pay for more.
    pub batch_len: usize,
}

impl Assignment {
    pub async fn check(
        endpoint: Endpoint,
        signer: Signer,
        id: JobId,
        settings: Settings,
    ) -> Result<Self> {
        let chain = endpoint.connect().await?;
        let sender = chain.sender(signer.clone()).await?.with_tip(settings.tip);
        sender.wait_for_pending().await?;
        let state = chain.latest().await?;
        let job = state.job(id).await?;
        let challenge = state.challenge(id, &job, signer.account())?;
        let worker = state.worker(id, signer.account()).await?;
        if let Some(refusal) = state.why_no_shares(&job, worker) {
            return Err(Error::Chain(refusal.into()));
        }

        let scheme = &job.terms.scheme;
        let expected_shares = settings.goal.min(job.shares_left());
        let max_batch_len = max_batch_len(&state, scheme, expected_shares)?;
        let batch_len = sender.affordable_batch(id, scheme, max_batch_len).await?;
        if !settings.allows_loss {
            ensure_pays(&sender, id, &job, batch_len).await?;
        }
        Ok(Self {
            endpoint,
            chain,
            signer,
            settings,
            id,
            job,
            worker,
            challenge,
            expected_shares,
            max_batch_len,
            batch_len,
        })
    }

    pub fn puzzle(&self) -> Puzzle {
        let terms = &self.job.terms;
        let difficulty = terms.share_difficulty().unwrap_or(Difficulty::ONE);
        Puzzle { scheme: terms.scheme.clone(), difficulty }
    }
}

/// Compares the reward of so many `shares` with their fee at today's prices, before any refund.
pub async fn ensure_pays(sender: &Sender, id: JobId, job: &Job, shares: usize) -> Result<()> {
    let fee = sender.quote_shares(id, &job.terms.scheme, shares).await?.fee;
    let reward = job.terms.reward.saturating_mul(shares as Balance);
    if fee > reward {
        let [fee, reward] = [fee, reward].map(|amount| sender.chain().show(amount));
        return Err(Error::Unprofitable { shares, fee, reward });
    }
    Ok(())
}

fn max_batch_len(state: &State, scheme: &Scheme, expected_shares: u64) -> Result<usize> {
    let mut len = state.max_shares(scheme)?;
    if matches!(scheme, Scheme::RandomX { .. }) {
        len = len.min(MAX_RANDOMX_BATCH);
    }
    Ok(expected_shares.min(len as u64) as usize)
}
