//! Amounts of memory: what users write, and what this machine can spare.

use assay_solver::Budget;
use bytesize::ByteSize;
use std::{fmt, str::FromStr};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const MIB: usize = 1 << 20;

/// What the `assay` command takes besides a solver: its code, its stacks and its output.
const PROGRAM: usize = 7 * MIB;
/// What it takes to start, before any solver has its memory. The kernel maps much code that never runs.
const START_UP: usize = 12 * MIB;

/// A number of bytes. It is read as `64MiB` or `1.5GB`, and shown in whole MiB, rounded up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(pub usize);

impl Memory {
    /// What this process could take now without swapping or passing a limit that it runs under.
    pub fn available() -> Self {
        Self::allowed(None)
    }

    /// What a user has `stated`, as far as this process can have it. Without that, all that it can have.
    pub fn allowed(stated: Option<Self>) -> Self {
        let mut system = System::new();
        system.refresh_memory();
        let wanted = choose(stated, system.available_memory(), system.total_memory());
        wanted.min(Self::of(process_limit(system)))
    }

    fn of(bytes: u64) -> Self {
        Self(bytes.try_into().unwrap_or(usize::MAX))
    }

    /// The budget of a solver in a program that is to stay within this.
    pub fn for_solver(self) -> Budget {
        Budget::new(if self.0 < START_UP { 0 } else { self.0 - PROGRAM })
    }

    /// What a program takes whose solver takes `bytes`.
    pub fn with_program(bytes: usize) -> Self {
        Self(bytes.saturating_add(PROGRAM).max(START_UP))
    }
}

/// macOS can report nothing free, since it counts the memory that it has compressed.
fn choose(stated: Option<Memory>, free: u64, total: u64) -> Memory {
    match stated {
        Some(stated) if free == 0 => stated,
        Some(stated) => stated.min(Memory::of(free)),
        None if free == 0 => Memory::of(total / 4),
        None => Memory::of(free),
    }
}

/// The lowest limit of this process's cgroup, those above it, and its address space.
fn process_limit(mut system: System) -> u64 {
    let own = sysinfo::get_current_pid().ok().and_then(|id| {
        let only_it = ProcessesToUpdate::Some(&[id]);
        system.refresh_processes_specifics(only_it, false, ProcessRefreshKind::nothing());
        system.process(id)?.cgroup_limits()
    });
    // A cgroup's own count of free memory leaves out its page cache, which it would give up.
    let cgroup = own.or(system.cgroup_limits()).map_or(u64::MAX, |limits| limits.total_memory);
    let address_space = rlimit::Resource::AS.get().map_or(u64::MAX, |(soft, _)| soft);
    cgroup.min(address_space)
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
        Ok(Self::of(size.as_u64()))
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
    fn a_stated_amount_is_trusted_only_where_the_system_reports_nothing_free() {
        assert_eq!(choose(Some(Memory(64)), 0, 400), Memory(64));
        assert_eq!(choose(Some(Memory(64)), 10, 400), Memory(10));
        assert_eq!([0, 300].map(|free| choose(None, free, 400)), [Memory(100), Memory(300)]);
    }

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
