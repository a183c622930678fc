//! Amounts of memory.

use crate::{Error, Result};
use assay_solver::Budget;
use std::{fmt, str::FromStr};

/// See [`assay_miner::Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(pub usize);

impl Memory {
    /// See [`assay_miner::Memory::available`].
    pub fn available() -> Self {
        Self(assay_miner::Memory::available().0)
    }

    /// See [`assay_miner::Memory::for_solver`].
    pub fn for_solver(self) -> Budget {
        assay_miner::Memory(self.0).for_solver()
    }

    /// See [`assay_miner::Memory::with_program`].
    pub fn with_program(bytes: usize) -> Self {
        Self(assay_miner::Memory::with_program(bytes).0)
    }
}

impl FromStr for Memory {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(text.parse::<assay_miner::Memory>()?.0))
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        assay_miner::Memory(self.0).fmt(formatter)
    }
}
