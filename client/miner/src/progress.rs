//! What a run tells of itself.

use assay_sdk::{Balance, Refusal};

/// How far mining has come since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The hashes or solutions that were held against the difficulty. A server counts the shares that it accepted.
    pub attempts: u64,
    /// The shares that are found, and wait to be sent.
    pub unsent: usize,
    /// The shares that were paid for.
    pub accepted: u64,
    /// Their reward.
    pub earned: Balance,
    /// The fees, without those of any batch whose answer was lost.
    pub fees: Balance,
    /// The batches that the chain rejected, and charged for.
    pub refused_batches: u64,
}

/// What [`JobMiner::run`](crate::JobMiner::run) tells of as it goes.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The totals, many times a second while it waits for shares.
    Progress(Totals),
    /// The node has failed, and is being tried again. Mining goes on meanwhile.
    Reconnecting(&'a assay_sdk::Error),
}

/// Why mining has ended without a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// As many shares are accepted as were asked for.
    GoalReached,
    /// It was asked to stop, and has sent what it had found, if that paid for its fee.
    Stopped,
    /// The job takes no more shares from this account.
    JobOver(Refusal),
}
