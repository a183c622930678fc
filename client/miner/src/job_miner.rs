//! Sends a job's shares as they are found, through lost races and node restarts.

use crate::{
    error::{Error, Result},
    miner::Miner,
    progress::{Ending, Event, Totals},
    settings::Settings,
    task::Task,
};
use assay_job::{JobId, Scheme, Share, Worker};
use assay_sdk::{
    Balance, Chain, Endpoint, Job, NodeError, Rejection, Sender, Signer, State, Stop,
    runtime::{self, jobs::events::SharesAccepted},
};
use assay_work::Difficulty;
use std::time::{Duration, Instant, SystemTime};
use tokio::time::sleep;

/// The longest that a share waits for others to share its fee, and the time between looks at the job.
const MAX_BATCH_WAIT: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(20);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// How often in a row a node that answers may fail, or a batch be turned away, before the miner gives up.
const MAX_FAILURES: u32 = 10;
/// Hashing is nearly all of such a batch's fee, and a longer one finds no room in a busy block.
const MAX_RANDOMX_BATCH: usize = 8;

/// One account's work on one job. Run only one for each account, since its nonces must rise.
pub struct JobMiner {
    endpoint: Endpoint,
    chain: Chain,
    signer: Signer,
    tip: Balance,
    id: JobId,
    job: Job,
    miner: Miner,
    goal: u64,
    max_batch_len: usize,
    /// Under the most while the signer cannot pay for more.
    batch_len: usize,
    allows_loss: bool,
    /// What the signer has been paid for through earlier runs and other programs.
    others_shares: u64,
    accepted: u64,
    fees: Balance,
    first_nonce: u64,
    unsent: Vec<Share>,
    /// The last nonce of each batch whose answer was lost, and which may yet turn up in a block.
    unconfirmed: Vec<u64>,
    failures: u32,
}

impl JobMiner {
    /// Connects, checks that the job would take the signer's shares, and starts the threads.
    pub async fn start(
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
        let miner = Miner::start(Task {
            scheme: scheme.clone(),
            difficulty: job.terms.share_difficulty().unwrap_or(Difficulty::ONE),
            challenge: state.challenge(id, &job, signer.account()),
            expected_shares,
            threads: settings.threads,
            memory: settings.memory,
        })?;
        Ok(Self {
            endpoint,
            chain,
            signer,
            tip: settings.tip,
            id,
            job,
            miner,
            goal: settings.goal,
            max_batch_len,
            batch_len,
            allows_loss: settings.allows_loss,
            others_shares: worker.map_or(0, |worker| worker.shares),
            accepted: 0,
            fees: 0,
            first_nonce: unused_nonce(),
            unsent: Vec::new(),
            unconfirmed: Vec::new(),
            failures: 0,
        })
    }

    /// How it mines, in words.
    pub fn method(&self) -> &str {
        self.miner.method()
    }

    /// The job, as it was last seen.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The latest connection.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// How far it has come. This still holds after a failure.
    pub fn totals(&self) -> Totals {
        Totals {
            attempts: self.miner.attempts(),
            unsent: self.unsent.len(),
            accepted: self.accepted,
            earned: self.job.terms.reward.saturating_mul(self.accepted.into()),
            fees: self.fees,
        }
    }

    /// Mines until the goal, the job's end or `stop`, through any number of connections.
    pub async fn run(
        &mut self,
        stop: &Stop,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Result<Ending> {
        loop {
            let error = match self.run_connected(stop, &mut on_event).await {
                Err(Error::Chain(error)) => error,
                ended => return ended,
            };
            match error.node_error() {
                // A node may restart any number of times, but one that answers should also take shares.
                Some(NodeError::Disconnected(_)) => {}
                Some(_) if self.failures < MAX_FAILURES => self.failures += 1,
                _ => return Err(error.into()),
            }
            on_event(Event::Reconnecting(&error));
            self.chain = self.endpoint.reconnect(stop).await?;
        }
    }

    async fn run_connected(
        &mut self,
        stop: &Stop,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<Ending> {
        let account = self.signer.account();
        let mut sender = self.chain.sender(self.signer.clone()).await?.with_tip(self.tip);
        // The last batch may or may not have got through, and a block may have been lost.
        sender.wait_for_pending().await?;
        let worker = self.chain.latest().await?.worker(self.id, account).await?;
        let paid_shares = worker.map_or(0, |worker| worker.shares);
        self.accepted = paid_shares.saturating_sub(self.others_shares);

        while self.accepted < self.goal {
            let state = self.chain.latest().await?;
            let worker = state.worker(self.id, account).await?;
            self.job = state.job(self.id).await?;
            if let Some(worker) = worker {
                self.count_surplus(worker)?;
            }
            if let Some(refusal) = state.why_no_shares(&self.job, worker) {
                return Ok(Ending::JobOver(refusal));
            }
            let count = self.gather(worker, stop, on_event).await?;
            if count > 0 && self.is_worth_sending(&sender, count).await? {
                self.send(&mut sender, count).await?;
            } else if stop.is_requested() {
                return Ok(Ending::Stopped);
            } else {
                // Shares that wait for a longer batch must not hide a fault that lets no more come.
                self.unsent.extend(self.miner.take()?);
            }
        }
        Ok(Ending::GoalReached)
    }

    /// Puts shares that the chain has paid for, and this run has not counted, down to their sender.
    fn count_surplus(&mut self, worker: Worker) -> Result<()> {
        let surplus = worker.shares.saturating_sub(self.others_shares + self.accepted);
        if self.unconfirmed.contains(&worker.last_nonce) {
            self.accepted += surplus;
        } else if surplus == 0 || self.allows_loss {
            self.others_shares += surplus;
        } else {
            return Err(Error::Overtaken);
        }
        Ok(())
    }

    fn missing_shares(&self) -> u64 {
        self.goal.saturating_sub(self.accepted).min(self.job.shares_left())
    }

    fn full_batch_len(&self) -> usize {
        self.missing_shares().min(self.batch_len as u64) as usize
    }

    /// A batch that does not pay for itself waits for more shares. Fails if even a full one would not pay.
    async fn is_worth_sending(&self, sender: &Sender, count: usize) -> Result<bool> {
        if self.allows_loss {
            return Ok(true);
        }
        match ensure_pays(sender, self.id, &self.job, count).await {
            Ok(()) => Ok(true),
            Err(Error::Unprofitable { .. }) if count < self.full_batch_len() => {
                ensure_pays(sender, self.id, &self.job, self.full_batch_len()).await?;
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    /// Waits a while for a batch to fill, and returns how many of the unsent shares to send.
    async fn gather(
        &mut self,
        worker: Option<Worker>,
        stop: &Stop,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<usize> {
        let after_last = worker.map_or(0, |worker| worker.last_nonce.saturating_add(1));
        self.first_nonce = self.first_nonce.max(after_last);
        // A second batch is mined while the first waits for its block.
        let wanted = self.missing_shares().min(2 * self.batch_len as u64) as usize;
        let full = self.full_batch_len();
        let started = Instant::now();
        loop {
            let is_stopping = stop.is_requested();
            if is_stopping {
                self.miner.stop();
            }
            match self.miner.take() {
                Ok(shares) => self.unsent.extend(shares),
                Err(fault) if self.unsent.is_empty() => return Err(fault),
                // What was found before the fault is sent first.
                Err(_) => {}
            }
            self.unsent.retain(|share| share.nonce >= self.first_nonce);
            self.miner.want(wanted.saturating_sub(self.unsent.len()), self.first_nonce);
            on_event(Event::Progress(self.totals()));
            if self.unsent.len() >= full || is_stopping || started.elapsed() > MAX_BATCH_WAIT {
                return Ok(self.unsent.len().min(full));
            }
            sleep(TICK).await;
        }
    }

    async fn send(&mut self, sender: &mut Sender, count: usize) -> Result<()> {
        let shares = &self.unsent[..count];
        match sender.submit_shares(self.id, &self.job.terms.scheme, shares).await {
            Ok(outcome) => {
                let accepted: SharesAccepted = outcome.event()?;
                self.unsent.drain(..count);
                self.accepted += u64::from(accepted.shares);
                self.fees += outcome.receipt.fee;
                self.failures = 0;
                self.batch_len = self.max_batch_len.min(2 * self.batch_len);
            }
            Err(assay_sdk::Error::Rejected(Rejection::CannotPayFee)) if count > 1 => {
                self.batch_len = count / 2;
            }
            // The next look at the job tells what is left to do.
            Err(error) if is_lost_race(&error) && self.failures < MAX_FAILURES => {
                self.fees += error.receipt().map_or(0, |receipt| receipt.fee);
                self.failures += 1;
                sleep(RETRY_PAUSE).await;
            }
            Err(error) => {
                self.unconfirmed.extend(shares.last().map(|share| share.nonce));
                return Err(error.into());
            }
        }
        Ok(())
    }
}

/// Compares the reward of so many `shares` with their fee at today's prices, before any refund.
async fn ensure_pays(sender: &Sender, id: JobId, job: &Job, shares: usize) -> Result<()> {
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

/// A nonce above any that an earlier run can have tried, so that no barren ones are tried again.
fn unused_nonce() -> u64 {
    const NONCES_PER_MILLISECOND: u64 = 1 << 16;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    (now.as_millis() as u64).wrapping_mul(NONCES_PER_MILLISECOND)
}

/// Whether something else came first: another's shares, the job's end, or a transaction of the same account.
fn is_lost_race(error: &assay_sdk::Error) -> bool {
    use runtime::runtime_types::pallet_jobs::pallet::Error::{
        BudgetSpent, DeadlinePassed, JobClosed, JobFull, StaleNonce,
    };
    if let assay_sdk::Error::Rejected(rejection) = error {
        return matches!(rejection, Rejection::NonceTaken | Rejection::Invalid(_));
    }
    matches!(
        error.pallet_error(),
        Some(runtime::Error::Jobs(StaleNonce | BudgetSpent | DeadlinePassed | JobClosed | JobFull))
    )
}
