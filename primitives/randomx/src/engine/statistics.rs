//! What an engine has done, for metrics and tests.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

/// Totals since an engine was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Hashes computed.
    pub hashes: u64,
    /// The time spent on them, without that of building caches.
    pub hashing_time: Duration,
    /// Caches built.
    pub cache_builds: u64,
    /// Datasets built.
    pub dataset_builds: u64,
}

#[derive(Default)]
pub struct Counters {
    pub hashes: AtomicU64,
    pub hashing_nanoseconds: AtomicU64,
    pub cache_builds: AtomicU64,
    pub dataset_builds: AtomicU64,
}

impl Counters {
    pub fn read(&self) -> Statistics {
        Statistics {
            hashes: self.hashes.load(Relaxed),
            hashing_time: Duration::from_nanos(self.hashing_nanoseconds.load(Relaxed)),
            cache_builds: self.cache_builds.load(Relaxed),
            dataset_builds: self.dataset_builds.load(Relaxed),
        }
    }
}

pub fn count(counter: &AtomicU64, amount: u64) {
    counter.fetch_add(amount, Relaxed);
}
