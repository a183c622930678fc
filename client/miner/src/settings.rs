//! What a user chooses for a run.

use crate::memory::Memory;
use assay_sdk::Balance;
use std::{num::NonZeroUsize, thread};

/// How much to mine, and with how much of this machine. The default is all of both.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub(crate) goal: u64,
    pub(crate) threads: NonZeroUsize,
    pub(crate) memory: Memory,
    pub(crate) tip: Balance,
    pub(crate) allows_loss: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self { goal: u64::MAX, threads, memory: Memory::available(), tip: 0, allows_loss: false }
    }
}

impl Settings {
    /// Ends once so many shares are accepted.
    pub fn with_goal(self, goal: u64) -> Self {
        Self { goal, ..self }
    }

    /// Uses at most so many threads.
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Keeps the whole program within `memory`.
    pub fn with_memory(self, memory: Memory) -> Self {
        Self { memory, ..self }
    }

    /// Also sends batches whose fee can pass their reward, and goes on beside another miner of the account.
    pub fn with_loss_allowed(self, allows_loss: bool) -> Self {
        Self { allows_loss, ..self }
    }

    /// Adds `tip` to the fee of each batch.
    pub fn with_tip(self, tip: Balance) -> Self {
        Self { tip, ..self }
    }
}
