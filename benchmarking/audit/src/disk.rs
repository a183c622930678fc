//! What is written to a disk, by Linux's counts.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

const SECTOR_LEN: u64 = 512;
const LONGEST_WAIT_SECONDS: u32 = 180;

/// The disk that a folder is on.
pub struct Disk {
    /// [Its statistics](https://docs.kernel.org/6.12/block/stat.html), which count every program's writes.
    statistics: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub requests: u64,
    pub bytes: u64,
}

impl Disk {
    pub fn of(folder: &Path) -> std::io::Result<Self> {
        let device = folder.metadata()?.dev() as libc::dev_t;
        let (major, minor) = (libc::major(device), libc::minor(device));
        Ok(Self { statistics: format!("/sys/dev/block/{major}:{minor}/stat").into() })
    }

    /// All so far. `None` on another system, and for a folder in memory or in an overlay.
    fn written(&self) -> Option<Written> {
        parse(&fs::read_to_string(&self.statistics).ok()?)
    }

    /// Waits until the databases' own threads have caught up, and returns what has been written by then.
    pub fn written_once_idle(&self) -> Option<Written> {
        let mut before = (self.written(), bytes_written_by_process());
        for _ in 0..LONGEST_WAIT_SECONDS {
            thread::sleep(Duration::from_secs(1));
            let now = (self.written(), bytes_written_by_process());
            if now == before {
                break;
            }
            before = now;
        }
        before.0
    }
}

fn parse(statistics: &str) -> Option<Written> {
    let field = |index| statistics.split_whitespace().nth(index)?.parse::<u64>().ok();
    Some(Written { requests: field(4)?, bytes: field(6)? * SECTOR_LEN })
}

/// This moves as soon as a page changes, and long before the disk gets it.
fn bytes_written_by_process() -> Option<u64> {
    let counts = fs::read_to_string("/proc/self/io").ok()?;
    counts.lines().find_map(|line| line.strip_prefix("write_bytes: ")?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fifth_and_seventh_fields_count_writes() {
        let written = parse("  1 2 3 4    50 6 70 8 9 10 11\n");
        assert_eq!(written, Some(Written { requests: 50, bytes: 35_840 }));
        assert_eq!(parse("1 2 3 4"), None);
    }
}
