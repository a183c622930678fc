//! The SDK's own hardware checks.

use sc_sysinfo::ExecutionLimit;
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path, time::Duration};

/// One of the SDK's checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hardware {
    /// BLAKE2-256.
    Blake2,
    /// Checking sr25519 signatures.
    Sr25519,
    /// Copying memory.
    MemoryCopy,
    /// Sequential writes to disk.
    DiskSequential,
    /// Random writes to disk.
    DiskRandom,
}

impl Hardware {
    /// Every check.
    pub const ALL: &[Self] =
        &[Self::Blake2, Self::Sr25519, Self::MemoryCopy, Self::DiskSequential, Self::DiskRandom];

    /// This machine's MiB a second, over `duration`. A check of the disk writes in `folder`.
    pub fn measure(self, duration: Duration, folder: &Path) -> Result<f64, String> {
        let limit = ExecutionLimit::MaxDuration(duration);
        let score = match self {
            Self::Blake2 => sc_sysinfo::benchmark_cpu(limit),
            Self::Sr25519 => sc_sysinfo::benchmark_sr25519_verify(limit),
            Self::MemoryCopy => sc_sysinfo::benchmark_memory(limit),
            Self::DiskSequential => sc_sysinfo::benchmark_disk_sequential_writes(limit, folder)?,
            Self::DiskRandom => sc_sysinfo::benchmark_disk_random_writes(limit, folder)?,
        };
        Ok(score.as_mibs())
    }
}

impl fmt::Display for Hardware {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Blake2 => "BLAKE2-256",
            Self::Sr25519 => "sr25519 verification",
            Self::MemoryCopy => "Memory copy",
            Self::DiskSequential => "Sequential disk writes",
            Self::DiskRandom => "Random disk writes",
        })
    }
}
