//! What a miner is to find.

use crate::memory::Memory;
use assay_job::{Challenge, Parent, Scheme, round_of};
use assay_work::Difficulty;
use std::num::NonZeroUsize;

/// What a miner's inputs are made from.
#[derive(Clone, Debug)]
pub enum Inputs {
    /// An account's challenge in a job, where each nonce names its round.
    Job(Challenge),
    /// One round from a server, where only a nonce's low half counts.
    Round(Parent),
}

impl Inputs {
    pub(crate) fn parent_for(&self, nonce: u64) -> Parent {
        match self {
            Self::Job(challenge) => challenge.parent(round_of(nonce)),
            Self::Round(parent) => *parent,
        }
    }
}

/// What to mine, and with what.
#[derive(Clone, Debug)]
pub struct Task {
    /// The job's kind of work.
    pub scheme: Scheme,
    /// The job's difficulty.
    pub difficulty: Difficulty,
    /// What the inputs are made from, until [`Miner::switch`](crate::Miner::switch).
    pub inputs: Inputs,
    /// About how many shares will be wanted, which decides whether RandomX's fast mode repays its set-up.
    pub expected_shares: u64,
    /// The most threads to use.
    pub threads: NonZeroUsize,
    /// The most memory for the whole program to use.
    pub memory: Memory,
}
