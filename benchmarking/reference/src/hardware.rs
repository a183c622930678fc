//! The SDK's own hardware checks, and one more of the disk.

use sc_sysinfo::ExecutionLimit;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    io::{self, Write},
    os::unix::fs::FileExt,
    path::Path,
    time::{Duration, Instant},
};

const PAGE_LEN: usize = 4096;

/// One of the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// Writes of 4 KiB that lie apart, as a database's do. The SDK's random ones merge into long runs.
    DiskScattered,
}

impl Hardware {
    /// Every check.
    pub const ALL: &[Self] = &[
        Self::Blake2,
        Self::Sr25519,
        Self::MemoryCopy,
        Self::DiskSequential,
        Self::DiskRandom,
        Self::DiskScattered,
    ];

    /// The MiB a second of [`Self::DiskScattered`] that stand for one write a second.
    pub const MIB_PER_WRITE: f64 = PAGE_LEN as f64 / (1 << 20) as f64;

    /// This machine's MiB a second, over `duration`. A check of the disk writes in `folder`.
    pub fn measure(self, duration: Duration, folder: &Path) -> Result<f64, String> {
        let limit = ExecutionLimit::MaxDuration(duration);
        let score = match self {
            Self::Blake2 => sc_sysinfo::benchmark_cpu(limit),
            Self::Sr25519 => sc_sysinfo::benchmark_sr25519_verify(limit),
            Self::MemoryCopy => sc_sysinfo::benchmark_memory(limit),
            Self::DiskSequential => sc_sysinfo::benchmark_disk_sequential_writes(limit, folder)?,
            Self::DiskRandom => sc_sysinfo::benchmark_disk_random_writes(limit, folder)?,
            Self::DiskScattered => {
                let writes = scattered_writes_per_second(duration, folder);
                let writes =
                    writes.map_err(|error| format!("cannot write in {folder:?}: {error}"))?;
                return Ok(writes * Self::MIB_PER_WRITE);
            }
        };
        Ok(score.as_mibs())
    }
}

fn scattered_writes_per_second(duration: Duration, folder: &Path) -> io::Result<f64> {
    const WRITES_PER_FLUSH: usize = 1024;
    const PAGES_APART: usize = 16;
    let mut file = tempfile::tempfile_in(folder)?;
    // Page by page, or the kernel would cache larger pieces, and write each back whole.
    for _ in 0..WRITES_PER_FLUSH * PAGES_APART {
        file.write_all(&[1; PAGE_LEN])?;
    }
    file.sync_all()?;

    let started = Instant::now();
    let mut flushes = 0;
    while flushes == 0 || started.elapsed() < duration {
        for write in 0..WRITES_PER_FLUSH {
            let page = write * PAGES_APART + flushes % PAGES_APART;
            file.write_all_at(&[2; PAGE_LEN], (page * PAGE_LEN) as u64)?;
        }
        file.sync_data()?;
        flushes += 1;
    }
    Ok((flushes * WRITES_PER_FLUSH) as f64 / started.elapsed().as_secs_f64())
}

impl fmt::Display for Hardware {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Blake2 => "BLAKE2-256",
            Self::Sr25519 => "sr25519 verification",
            Self::MemoryCopy => "Memory copy",
            Self::DiskSequential => "Sequential disk writes",
            Self::DiskRandom => "Random disk writes",
            Self::DiskScattered => "Scattered disk writes",
        })
    }
}
