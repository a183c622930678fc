//! Keeps the RPC server's threads off the cores that authoring and import need.
//!
//! The server runs a thread for each request, up to a hundred, and scanning the state keeps one busy.

use assay_randomx::engine::all_cores;

/// A batch of RandomX hashes takes two of them, or all without the resident key's dataset.
const RESERVED_CORES: usize = 4;

/// The cores that the RPC server may use: all but four, or half of a few.
pub fn count() -> usize {
    let all = all_cores().get();
    all - RESERVED_CORES.min(all / 2)
}

/// Runs `start_server`. The threads that it starts, and theirs in turn, keep to [`count`] cores.
#[cfg(target_os = "linux")]
pub fn confine<T>(start_server: impl FnOnce() -> T) -> T {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let Ok(all) = sched_getaffinity(None) else { return start_server() };
    let mut some = CpuSet::new();
    let cores = (0..CpuSet::MAX_CPU).rev().filter(|core| all.is_set(*core));
    cores.take(count()).for_each(|core| some.set(core));

    // A failure leaves the thread's cores as they were.
    let _ = sched_setaffinity(None, &some);
    let server = start_server();
    let _ = sched_setaffinity(None, &all);
    server
}

#[cfg(not(target_os = "linux"))]
pub fn confine<T>(start_server: impl FnOnce() -> T) -> T {
    start_server()
}
