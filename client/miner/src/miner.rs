//! Finds a job's shares on threads of its own. It needs no node.

use crate::{
    error::Result,
    ledger::Ledger,
    submitter::ShareSource,
    task::{Inputs, Task},
    workers::Method,
};
use assay_job::Share;
use std::{sync::Arc, thread};

/// Threads that look for shares. They rest while enough are waiting, and end when this is dropped.
pub struct Miner {
    ledger: Arc<Ledger>,
    method: String,
}

impl Miner {
    /// Starts the threads, which want no share yet: see [`Self::want`].
    pub fn start(task: Task) -> Result<Self> {
        let method = Method::choose(&task)?;
        let ledger = Arc::new(Ledger::default());
        ledger.switch(task.inputs.clone(), 0);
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

    /// Has it go on with other `inputs`, from `first_nonce`, which must be above all that it has tried.
    pub fn switch(&self, inputs: Inputs, first_nonce: u64) {
        self.ledger.switch(inputs, first_nonce);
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

impl ShareSource for Miner {
    const COMES_IN_BURSTS: bool = false;

    fn want(&self, shares: usize, first_nonce: u64) {
        Self::want(self, shares, first_nonce);
    }

    fn take(&self) -> Result<Vec<Share>> {
        Self::take(self)
    }

    fn stop(&self) {
        Self::stop(self);
    }

    fn attempts(&self) -> u64 {
        Self::attempts(self)
    }
}

impl Drop for Miner {
    fn drop(&mut self) {
        self.stop();
    }
}
