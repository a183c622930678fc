//! Finds a job's shares on threads of its own.

use super::memory::Memory;
use crate::Result;
use assay_job::{Challenge, Scheme, Share};
use assay_work::Difficulty;
use std::num::NonZeroUsize;

/// See [`assay_miner::Task`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are those of the type that it stands for")]
pub struct Task {
    pub scheme: Scheme,
    pub difficulty: Difficulty,
    pub challenge: Challenge,
    pub expected_shares: u64,
    pub threads: NonZeroUsize,
    pub memory: Memory,
}

/// See [`assay_miner::Miner`].
pub struct Miner(assay_miner::Miner);

impl Miner {
    /// See [`assay_miner::Miner::start`].
    pub fn start(task: Task) -> Result<Self> {
        let Task { scheme, difficulty, challenge, expected_shares, threads, memory } = task;
        let memory = assay_miner::Memory(memory.0);
        let task =
            assay_miner::Task { scheme, difficulty, challenge, expected_shares, threads, memory };
        Ok(Self(assay_miner::Miner::start(task)?))
    }

    /// See [`assay_miner::Miner::method`].
    pub fn method(&self) -> &str {
        self.0.method()
    }

    /// See [`assay_miner::Miner::want`].
    pub fn want(&self, shares: usize, first_nonce: u64) {
        self.0.want(shares, first_nonce);
    }

    /// See [`assay_miner::Miner::take`].
    pub fn take(&self) -> Result<Vec<Share>> {
        Ok(self.0.take()?)
    }

    /// See [`assay_miner::Miner::stop`].
    pub fn stop(&self) {
        self.0.stop();
    }

    /// See [`assay_miner::Miner::attempts`].
    pub fn attempts(&self) -> u64 {
        self.0.attempts()
    }
}
