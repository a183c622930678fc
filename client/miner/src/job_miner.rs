//! Mines a job on this machine, and sends the shares.

use crate::{
    assignment::Assignment,
    error::Result,
    miner::Miner,
    progress::{Ending, Event, Totals},
    settings::Settings,
    submitter::Submitter,
    task::{Inputs, Task},
};
use assay_job::JobId;
use assay_sdk::{Chain, Endpoint, Job, Signer, Stop};
use assay_stratum::Puzzle;
use std::time::SystemTime;

/// One account's work on one job. Run only one for each account, since its nonces must rise.
pub struct JobMiner(Submitter<Miner>);

impl JobMiner {
    /// Connects, checks that the job would take the signer's shares, and starts the threads.
    pub async fn start(
        endpoint: Endpoint,
        signer: Signer,
        id: JobId,
        settings: Settings,
    ) -> Result<Self> {
        let assignment = Assignment::check(endpoint, signer, id, settings).await?;
        let Puzzle { scheme, difficulty } = assignment.puzzle();
        let miner = Miner::start(Task {
            scheme,
            difficulty,
            inputs: Inputs::Job(assignment.challenge.clone()),
            expected_shares: assignment.expected_shares,
            threads: settings.threads,
            memory: settings.memory,
        })?;
        miner.want(0, unused_nonce());
        Ok(Self(Submitter::new(assignment, miner)))
    }

    /// How it mines, in words.
    pub fn method(&self) -> &str {
        self.0.source().method()
    }

    /// The job, as it was last seen.
    pub fn job(&self) -> &Job {
        self.0.job()
    }

    /// The latest connection.
    pub fn chain(&self) -> &Chain {
        self.0.chain()
    }

    /// How far it has come. This still holds after a failure.
    pub fn totals(&self) -> Totals {
        self.0.totals()
    }

    /// Mines until the goal, the job's end or `stop`, through any number of connections.
    pub async fn run(&mut self, stop: &Stop, on_event: impl FnMut(Event<'_>)) -> Result<Ending> {
        self.0.run(stop, on_event).await
    }
}

/// A nonce above any that an earlier run can have tried, so that no barren ones are tried again.
fn unused_nonce() -> u64 {
    const NONCES_PER_MILLISECOND: u64 = 1 << 16;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    (now.as_millis() as u64).wrapping_mul(NONCES_PER_MILLISECOND)
}
