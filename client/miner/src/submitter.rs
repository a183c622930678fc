//! Sends a job's shares as they are found, through lost races and node restarts.

use crate::{
    assignment::{Assignment, ensure_pays},
    error::{Error, Result},
    progress::{Ending, Event, Totals},
};
use assay_job::{Share, Worker};
use assay_sdk::{
    Balance, Chain, Job, NodeError, Outcome, Rejection, Sender, Stop,
    runtime::{self, jobs::events::SharesAccepted},
};
use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};
use tokio::time::sleep;

/// The longest that a share waits for others to share its fee, and the time between looks at the job.
const MAX_BATCH_WAIT: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(20);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// How often in a row a node that answers may fail, or a batch be turned away, before the miner gives up.
const MAX_FAILURES: u32 = 10;
/// The most batches that are sent together, when shares come in bursts.
const MAX_BATCHES: usize = 32;
const REMEMBERED_BATCHES: usize = 1_024;

/// Where shares come from, with nonces that rise.
pub trait ShareSource {
    /// Whether many come at once, and then none for a while. They are then sent without waiting for more.
    const COMES_IN_BURSTS: bool;

    /// Asks for so many more `shares`, with nonces from `first_nonce` on.
    fn want(&self, shares: usize, first_nonce: u64);
    fn take(&self) -> Result<Vec<Share>>;
    /// Has it look for no more, and give up all that it holds.
    fn stop(&self);
    fn attempts(&self) -> u64;
}

/// Sends one account's shares in one job.
pub struct Submitter<Source> {
    assignment: Assignment,
    source: Source,
    /// What the signer has been paid for through earlier runs and other programs.
    others_shares: u64,
    accepted: u64,
    fees: Balance,
    refused_batches: u64,
    first_nonce: u64,
    unsent: Vec<Share>,
    /// The last nonce of each recent batch. One can turn up in a block unseen, if its answer or the block was lost.
    own_last_nonces: VecDeque<u64>,
    failures: u32,
}

impl<Source: ShareSource> Submitter<Source> {
    pub fn new(assignment: Assignment, source: Source) -> Self {
        Self {
            others_shares: assignment.worker.map_or(0, |worker| worker.shares),
            assignment,
            source,
            accepted: 0,
            fees: 0,
            refused_batches: 0,
            first_nonce: 0,
            unsent: Vec::new(),
            own_last_nonces: VecDeque::new(),
            failures: 0,
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The job, as it was last seen.
    pub fn job(&self) -> &Job {
        &self.assignment.job
    }

    /// The latest connection.
    pub fn chain(&self) -> &Chain {
        &self.assignment.chain
    }

    /// How far it has come. This still holds after a failure.
    pub fn totals(&self) -> Totals {
        Totals {
            attempts: self.source.attempts(),
            unsent: self.unsent.len(),
            accepted: self.accepted,
            earned: self.assignment.job.terms.reward.saturating_mul(self.accepted.into()),
            fees: self.fees,
            refused_batches: self.refused_batches,
        }
    }

    /// Sends until the goal, the job's end or `stop`, through any number of connections.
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
            self.assignment.chain = self.assignment.endpoint.reconnect(stop).await?;
        }
    }

    async fn run_connected(
        &mut self,
        stop: &Stop,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<Ending> {
        let Assignment { chain, signer, settings, id, .. } = &self.assignment;
        let (id, goal, account) = (*id, settings.goal, signer.account());
        let mut sender = chain.sender(signer.clone()).await?.with_tip(settings.tip);
        // The last batch may or may not have got through, and a block may have been lost.
        sender.wait_for_pending().await?;
        let worker = chain.latest().await?.worker(id, account).await?;
        let paid_shares = worker.map_or(0, |worker| worker.shares);
        self.accepted = paid_shares.saturating_sub(self.others_shares);

        while self.accepted < goal {
            let state = self.chain().latest().await?;
            let worker = state.worker(id, account).await?;
            self.assignment.job = state.job(id).await?;
            if let Some(worker) = worker {
                self.count_surplus(worker)?;
            }
            // The runtime may have been upgraded to another layout of shares.
            state.challenge(id, self.job(), account)?;
            if let Some(refusal) = state.why_no_shares(self.job(), worker) {
                return Ok(Ending::JobOver(refusal));
            }
            // Only a gathering that began after the request has everything that the source held.
            let is_stopping = stop.is_requested();
            let count = self.gather(worker, stop, on_event).await?;
            let count = self.count_worth_sending(&sender, count).await?;
            if count > 0 {
                self.send(&mut sender, count).await?;
                sender.wait_for_pending().await?;
            } else if is_stopping {
                return Ok(Ending::Stopped);
            } else {
                // Shares that wait for a longer batch must not hide a fault that lets no more come.
                self.unsent.extend(self.source.take()?);
            }
        }
        Ok(Ending::GoalReached)
    }

    /// Puts shares that the chain has paid for, and this run has not counted, down to their sender.
    fn count_surplus(&mut self, worker: Worker) -> Result<()> {
        let surplus = worker.shares.saturating_sub(self.others_shares + self.accepted);
        if self.own_last_nonces.contains(&worker.last_nonce) {
            self.accepted += surplus;
        } else if surplus == 0 || self.assignment.settings.allows_loss {
            self.others_shares += surplus;
        } else {
            return Err(Error::Overtaken);
        }
        Ok(())
    }

    fn missing_shares(&self) -> u64 {
        self.assignment
            .settings
            .goal
            .saturating_sub(self.accepted)
            .min(self.assignment.job.shares_left())
    }

    fn full_batch_len(&self) -> usize {
        self.missing_shares().min(self.assignment.batch_len as u64) as usize
    }

    /// Leaves out a last batch that would not pay for itself, so that it waits for more shares.
    /// Fails if even a full one would not pay.
    async fn count_worth_sending(&self, sender: &Sender, count: usize) -> Result<usize> {
        let Assignment { settings, id, job, .. } = &self.assignment;
        if settings.allows_loss || count == 0 {
            return Ok(count);
        }
        let full = self.full_batch_len();
        let rest = count % full;
        let mut worth_sending = count;
        if rest > 0 {
            match ensure_pays(sender, *id, job, rest).await {
                Err(Error::Unprofitable { .. }) => worth_sending -= rest,
                other => other?,
            }
        }
        let is_one_short_batch = worth_sending == rest;
        if !is_one_short_batch {
            ensure_pays(sender, *id, job, full).await?;
        }
        Ok(worth_sending)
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
        // A lost batch holds up any that were sent after it. It goes again alone, and they then follow by themselves.
        let batches = if Source::COMES_IN_BURSTS && self.failures == 0 { MAX_BATCHES } else { 1 };
        let shares_in = |batches: usize| {
            self.missing_shares().min((batches * self.assignment.batch_len) as u64) as usize
        };
        // One more batch is mined while the others wait for their block.
        let [full, most, wanted] = [1, batches, batches + 1].map(shares_in);
        let started = Instant::now();
        loop {
            let is_stopping = stop.is_requested();
            if is_stopping {
                self.source.stop();
            }
            self.unsent.retain(|share| share.nonce >= self.first_nonce);
            let had = self.unsent.len();
            self.source.want(wanted.saturating_sub(had), self.first_nonce);
            match self.source.take() {
                Ok(shares) => {
                    self.unsent.extend(shares.into_iter().filter(|it| it.nonce >= self.first_nonce))
                }
                Err(fault) if self.unsent.is_empty() => return Err(fault),
                // What was found before the fault is sent first.
                Err(_) => {}
            }
            on_event(Event::Progress(self.totals()));
            let has_burst = Source::COMES_IN_BURSTS && self.unsent.len() > had;
            let has_waited = is_stopping || started.elapsed() > MAX_BATCH_WAIT;
            if self.unsent.len() >= full || has_burst || has_waited {
                return Ok(self.unsent.len().min(most));
            }
            sleep(TICK).await;
        }
    }

    async fn send(&mut self, sender: &mut Sender, count: usize) -> Result<()> {
        let Assignment { id, ref job, batch_len, .. } = self.assignment;
        let shares = &self.unsent[..count];
        let last_nonce_of = |batch: &[Share]| batch.last().map(|share| share.nonce);
        let last_nonces: Vec<_> = shares.chunks(batch_len).filter_map(last_nonce_of).collect();
        self.own_last_nonces.extend(&last_nonces);
        self.own_last_nonces.drain(..self.own_last_nonces.len().saturating_sub(REMEMBERED_BATCHES));
        let outcomes = sender.submit_share_batches(id, &job.terms.scheme, shares, batch_len).await;

        let mut has_lost_race = false;
        for (index, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(outcome) => self.count_paid(&outcome, last_nonces[index])?,
                Err(assay_sdk::Error::Rejected(Rejection::CannotPayFee))
                    if count.min(batch_len) > 1 =>
                {
                    self.assignment.batch_len = count.min(batch_len) / 2;
                }
                // The next look at the job tells what is left to do.
                Err(error) if is_lost_race(&error) && self.failures < MAX_FAILURES => {
                    self.fees += error.receipt().map_or(0, |receipt| receipt.fee);
                    self.refused_batches += u64::from(error.receipt().is_some());
                    has_lost_race = true;
                }
                Err(error) => return Err(error.into()),
            }
        }
        if has_lost_race {
            self.failures += 1;
            sleep(RETRY_PAUSE).await;
        }
        Ok(())
    }

    fn count_paid(&mut self, outcome: &Outcome, last_nonce: u64) -> Result<()> {
        let accepted: SharesAccepted = outcome.event()?;
        self.unsent.retain(|share| share.nonce > last_nonce);
        self.accepted += u64::from(accepted.shares);
        self.fees += outcome.receipt.fee;
        self.failures = 0;
        let Assignment { batch_len, max_batch_len, .. } = self.assignment;
        self.assignment.batch_len = max_batch_len.min(2 * batch_len);
        Ok(())
    }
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
