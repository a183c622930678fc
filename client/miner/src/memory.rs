//! Amounts of memory: what users write, and what this machine can spare.

use assay_solver::Budget;
use bytesize::ByteSize;
use std::{fmt, str::FromStr};
use sysinfo::System;

const MIB: usize = 1 << 20;

/// What the `assay` command takes besides a solver: its code, its stacks and its output.
const PROGRAM: usize = 9 * MIB;

/// A number of bytes. It is read as `64MiB` or `1.5GB`, and shown in whole MiB, rounded up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(pub usize);

impl Memory {
    /// What this process could take now without swapping or passing its container's limit.
    pub fn available() -> Self {
        let mut system = System::new();
        system.refresh_memory();
        // A container's own count of free memory leaves out its page cache, which it would give up.
        let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        Self(system.available_memory().min(limit).try_into().unwrap_or(usize::MAX))
    }

    /// The budget of a solver in a program that is to stay within this.
    pub fn for_solver(self) -> Budget {
        Budget::new(self.0.saturating_sub(PROGRAM))
    }

    /// What a program takes whose solver takes `bytes`.
    pub fn with_program(bytes: usize) -> Self {
        Self(bytes.saturating_add(PROGRAM))
    }
}

/// The text is not an amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an amount of memory, such as 64MiB or 2GiB")]
pub struct InvalidMemory;

impl FromStr for Memory {
    type Err = InvalidMemory;

    fn from_str(text: &str) -> Result<Self, InvalidMemory> {
        let mut text = text.trim().to_ascii_lowercase();
        if let Ok(bytes @ 0.0..f64::INFINITY) = text.parse() {
            return Ok(Self(bytes as usize));
        }
        // A letter alone is a power of two, as it is to Docker.
        if text.ends_with(['k', 'm', 'g']) {
            text.push_str("ib");
        }
        let size: ByteSize = text.parse().map_err(|_| InvalidMemory)?;
        Ok(Self(size.as_u64().try_into().unwrap_or(usize::MAX)))
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} MiB", self.0.div_ceil(MIB))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_in_any_common_spelling() {
        for text in ["64MiB", "64 mib", "64M", " 65536KiB", "0.0625GiB", "67108864", "6.7108864e7"]
        {
            assert_eq!(text.parse(), Ok(Memory(64 << 20)), "{text}");
        }
        assert_eq!("1.5GB".parse(), Ok(Memory(1_500_000_000)));
        for text in ["", "MiB", "-1MiB", "64 bits", "inf", "nan", "1,5GB"] {
            assert!(text.parse::<Memory>().is_err(), "{text}");
        }
    }
}
