//! Sends shares as they are found, through node restarts and until Ctrl-C.

use super::Mine;
use crate::{
    idle_code::release_idle_code,
    interrupt::Interrupt,
    options::Options,
    terminal::{note, status_line},
};
use assay_client::{
    Error, ErrorKind, Result,
    chain::{Chain, Job, Sender, calls},
    mining::{Miner, Task},
    signer::Signer,
};
use assay_job::{JobId, Scheme, Share, Worker};
use assay_work::Difficulty;
use indicatif::ProgressBar;
use std::{
    mem,
    time::{Duration, Instant, SystemTime},
};
use tokio::time::sleep;

/// The longest that a share waits for others to share its fee, and the time between looks at the job.
const PATIENCE: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(20);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// How often in a row a node that answers may fail, or a batch be turned away, before the miner gives up.
const MAX_SETBACKS: u32 = 10;
/// Hashing is nearly all of such a batch's fee, and a longer one finds no room in a busy block.
const RANDOMX_BATCH: usize = 4;

/// One run of the command.
pub struct Shift {
    id: JobId,
    job: Job,
    signer: Signer,
    miner: Miner,
    goal: u64,
    longest_batch: usize,
    /// Shorter than the longest while the signer cannot pay for more.
    batch_len: usize,
    /// What the signer had been paid for before this run.
    earlier_shares: u64,
    pub accepted: u64,
    pub fees: u128,
    first_nonce: u64,
    unsent: Vec<Share>,
    interrupt: Interrupt,
    setbacks: u32,
    has_warned_of_fees: bool,
    line: ProgressBar,
}

impl Shift {
    pub async fn begin(command: &Mine, chain: &Chain, signer: Signer) -> Result<Self> {
        let (id, account, sender) =
            (command.id, signer.account(), chain.sender(signer.clone()).await?);
        sender.settle().await?;
        let state = chain.latest().await?;
        let (job, worker) = (state.job(id).await?, state.worker(id, account).await?);
        state.why_no_shares(&job, worker).await?.map_or(Ok(()), Err)?;

        let (scheme, goal) = (&job.terms.scheme, command.shares.unwrap_or(u64::MAX));
        let expected_shares = goal.min(job.shares_left());
        let longest =
            if matches!(scheme, Scheme::RandomX { .. }) { RANDOMX_BATCH } else { usize::MAX };
        let longest =
            expected_shares.min(longest.min(state.max_shares(scheme).await?) as u64) as usize;
        let (batch_len, fee) = sender.affordable_batch(id, scheme, longest).await?;
        let (fee, reward) = (fee / batch_len as u128, job.terms.reward);
        if fee > reward {
            note(format!("warning: fees of up to {fee} a share pass the reward of {reward}"));
        }

        let task = Task {
            scheme: scheme.clone(),
            difficulty: job.terms.share_difficulty().unwrap_or(Difficulty::ONE),
            challenge: state.challenge(id, &job, account).await?,
            expected_shares,
            threads: command.resources.threads(),
            memory: command.resources.memory(),
        };
        let interrupt = Interrupt::catch()?;
        let miner = Miner::start(task).map_err(|error| command.resources.explain(error))?;
        note(format!("Mining {}. Ctrl-C sends what is found, and stops.", miner.method()));
        release_idle_code();
        Ok(Self {
            longest_batch: longest,
            earlier_shares: worker.map_or(0, |worker| worker.shares),
            has_warned_of_fees: fee > reward,
            line: status_line(),
            id,
            job,
            signer,
            miner,
            goal,
            batch_len,
            interrupt,
            accepted: 0,
            fees: 0,
            setbacks: 0,
            first_nonce: unused_nonce(),
            unsent: Vec::new(),
        })
    }

    /// Mines through any number of connections. Gives the last, and the reason if the job ended first.
    pub async fn work_to_the_end(
        &mut self,
        mut chain: Chain,
        options: &Options,
    ) -> Result<(Chain, Option<Error>)> {
        let ending = loop {
            match self.work(&chain).await {
                Err(error) if is_about_the_node(&error) => {
                    chain = self.reconnect(options, error).await?
                }
                ended => break ended.map_err(|error| self.with_totals(error))?,
            }
        };
        self.line.finish_and_clear();
        Ok((chain, ending))
    }

    /// Mines over one connection until the goal or Ctrl-C, or else gives the reason why the job ended.
    async fn work(&mut self, chain: &Chain) -> Result<Option<Error>> {
        let mut sender = chain.sender(self.signer.clone()).await?;
        // The last batch may or may not have got through, and a block may have been lost.
        sender.settle().await?;
        let worker = chain.latest().await?.worker(self.id, self.signer.account()).await?;
        self.accepted =
            worker.map_or(0, |worker| worker.shares.saturating_sub(self.earlier_shares));

        while self.accepted < self.goal {
            let state = chain.latest().await?;
            let worker = state.worker(self.id, self.signer.account()).await?;
            self.job = state.job(self.id).await?;
            if let Some(reason) = state.why_no_shares(&self.job, worker).await? {
                return Ok(Some(reason));
            }
            let count = self.gather(worker).await?;
            if count > 0 {
                self.send(&mut sender, count).await?;
            } else if self.interrupt.has_come() {
                break;
            }
        }
        Ok(None)
    }

    /// Waits a while for a batch to fill, and gives how many of the unsent shares to send.
    async fn gather(&mut self, worker: Option<Worker>) -> Result<usize> {
        let after_last = worker.map_or(0, |worker| worker.last_nonce.saturating_add(1));
        self.first_nonce = self.first_nonce.max(after_last);
        let missing = (self.goal - self.accepted).min(self.job.shares_left());
        // A second batch is mined while the first waits for its block.
        let wanted = missing.min(2 * self.batch_len as u64) as usize;
        let (full, started) = (wanted.min(self.batch_len), Instant::now());
        loop {
            let is_interrupted = self.interrupt.has_come();
            if is_interrupted {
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
            self.show();
            if self.unsent.len() >= full || is_interrupted || started.elapsed() > PATIENCE {
                return Ok(self.unsent.len().min(full));
            }
            sleep(TICK).await;
        }
    }

    async fn send(&mut self, sender: &mut Sender<'_>, count: usize) -> Result<()> {
        let call = calls::submit_shares(self.id, &self.job.terms.scheme, &self.unsent[..count])?;
        match sender.submit(&call).await {
            Ok(outcome) => {
                let (_, _, shares): (JobId, [u8; 32], u32) =
                    outcome.event("Jobs.SharesAccepted")?;
                self.unsent.drain(..count);
                self.accepted += u64::from(shares);
                self.fees += outcome.receipt.fee;
                self.setbacks = 0;
                self.batch_len = self.longest_batch.min(2 * self.batch_len);
            }
            Err(error) if error.code == "CannotPayFee" && count > 1 => self.batch_len = count / 2,
            // The next look at the job tells what is left to do.
            Err(error) if is_a_lost_race(&error) && self.setbacks < MAX_SETBACKS => {
                self.fees += error.receipt.map_or(0, |receipt| receipt.fee);
                self.setbacks += 1;
                sleep(RETRY_PAUSE).await;
            }
            Err(error) => return Err(error),
        }
        if self.fees > self.earned() && !mem::replace(&mut self.has_warned_of_fees, true) {
            self.say("warning: so far the fees pass the rewards");
        }
        Ok(())
    }

    /// Tries for as long as `--timeout`, or once after Ctrl-C. Mining goes on meanwhile.
    async fn reconnect(&mut self, options: &Options, mut error: Error) -> Result<Chain> {
        self.say(&format!("warning: {error}; trying again"));
        // A node may restart any number of times, but one that answers should also take shares.
        self.setbacks += u32::from(error.code != "NodeUnreachable");
        let (started, mut is_last_try) = (Instant::now(), self.setbacks > MAX_SETBACKS);
        while !is_last_try {
            is_last_try = self.interrupt.has_come() || started.elapsed() > options.timeout;
            sleep(RETRY_PAUSE).await;
            match options.connect().await {
                Ok(chain) => return Ok(chain),
                Err(later) => error = later,
            }
        }
        Err(self.with_totals(error))
    }

    pub fn with_totals(&self, error: Error) -> Error {
        error.advising(format!("{} shares were accepted before that", self.accepted))
    }

    pub fn earned(&self) -> u128 {
        self.job.terms.reward.saturating_mul(self.accepted.into())
    }

    fn show(&self) {
        let is_randomx = matches!(self.job.terms.scheme, Scheme::RandomX { .. });
        let unit = if is_randomx { "H/s" } else { "Sol/s" };
        if is_randomx && self.miner.attempts() == 0 {
            // Building the cache and the dataset is no part of the rate.
            self.line.reset_elapsed();
        }
        let rate = self.miner.attempts() as f64 / self.line.elapsed().max(TICK).as_secs_f64();
        let (accepted, unsent, earned, fees) =
            (self.accepted, self.unsent.len(), self.earned(), self.fees);
        self.line.set_message(format!(
            "{rate:.1} {unit}, {accepted} shares accepted and {unsent} to send, {earned} earned, {fees} in fees"
        ));
    }

    fn say(&self, text: &str) {
        self.line.suspend(|| note(text));
    }
}

/// A nonce above any that an earlier run can have tried, so that no barren ones are tried again.
fn unused_nonce() -> u64 {
    const NONCES_PER_MILLISECOND: u64 = 1 << 16;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    (now.as_millis() as u64).wrapping_mul(NONCES_PER_MILLISECOND)
}

fn is_about_the_node(error: &Error) -> bool {
    let codes = ["NodeUnreachable", "NodeError", "Timeout", "PoolFull", "StatePruned"];
    error.kind == ErrorKind::Local && codes.contains(&error.code.as_str())
}

fn is_a_lost_race(error: &Error) -> bool {
    let codes = [
        "StaleNonce",
        "BudgetSpent",
        "DeadlinePassed",
        "JobClosed",
        "JobFull",
        "NonceTaken",
        "InvalidTransaction",
    ];
    codes.contains(&error.code.as_str())
}
