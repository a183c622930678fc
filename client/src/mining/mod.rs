//! Finds a job's shares on threads of its own. It needs no node.

mod ledger;
mod workers;

use crate::{Result, memory::Memory};
use assay_job::{Challenge, Scheme, Share};
use assay_work::Difficulty;
use ledger::Ledger;
use std::{num::NonZeroUsize, sync::Arc, thread};
use workers::Method;

/// What to mine, and with what.
#[derive(Clone, Debug)]
pub struct Task {
    /// The job's kind of work.
    pub scheme: Scheme,
    /// The job's difficulty.
    pub difficulty: Difficulty,
    /// The start of every input.
    pub challenge: Challenge,
    /// About how many shares will be wanted, which decides whether RandomX's fast mode repays its set-up.
    pub expected_shares: u64,
    /// The most threads to use.
    pub threads: NonZeroUsize,
    /// The most memory for the whole program to use.
    pub memory: Memory,
}

/// Threads that look for shares. They rest while enough are waiting, and end when this is dropped.
pub struct Miner {
    ledger: Arc<Ledger>,
    method: String,
}

impl Miner {
    /// Starts the threads, which want no share yet: see [`Self::want`].
    pub fn start(task: Task) -> Result<Self> {
        let (method, ledger) = (Method::choose(&task)?, Arc::new(Ledger::default()));
        let miner = Self { ledger: ledger.clone(), method: method.to_string() };
        thread::spawn(move || method.run(&task, &ledger));
        Ok(miner)
    }

    /// How it mines, in words.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// Has it work until `shares` are waiting to be taken, on nonces from `first_nonce` on.
    pub fn want(&self, shares: usize, first_nonce: u64) {
        self.ledger.want(shares, first_nonce);
    }

    /// Takes the shares below which no nonce is still being tried, so that nonces only ever rise.
    pub fn take(&self) -> Result<Vec<Share>> {
        self.ledger.take()
    }

    /// Gives up the nonces that are being tried, so that all that was found can be taken.
    pub fn stop(&self) {
        self.ledger.stop(None);
    }

    /// The hashes or solutions that it has held against the difficulty.
    pub fn attempts(&self) -> u64 {
        self.ledger.attempts()
    }
}

impl Drop for Miner {
    fn drop(&mut self) {
        self.stop();
    }
}
