//! What a miner is to find.

use crate::memory::Memory;
use assay_job::{Challenge, Scheme};
use assay_work::Difficulty;
use std::num::NonZeroUsize;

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
