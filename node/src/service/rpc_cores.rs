//! Keeps the RPC server's threads off the cores that authoring and import need.
//!
//! The server runs a thread for each request, up to a hundred, and scanning the state keeps one busy.

use std::{num::NonZero, thread};

/// A batch of RandomX hashes takes two of them, or all without the resident key's dataset.
const RESERVED_CORES: usize = 4;

/// The cores that the RPC server may use: all but four, or half of a few.
pub fn count() -> usize {
    let all = thread::available_parallelism().map_or(1, NonZero::get);
    all - RESERVED_CORES.min(all / 2)
}

/// Runs `start_server`. The threads that it starts, and theirs in turn, keep to [`count`] cores.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn confine<T>(start_server: impl FnOnce() -> T) -> T {
    use libc::{CPU_ISSET, CPU_SET, CPU_SETSIZE, cpu_set_t, sched_getaffinity, sched_setaffinity};
    const THIS_THREAD: libc::pid_t = 0;
    const LEN: usize = size_of::<cpu_set_t>();

    // SAFETY: a set is plain bits, each pointer is to a whole one, and each core is within its size.
    let (all, some) = unsafe {
        let [mut all, mut some]: [cpu_set_t; 2] = std::mem::zeroed();
        sched_getaffinity(THIS_THREAD, LEN, &mut all);
        let cores = (0..CPU_SETSIZE as usize).rev().filter(|core| CPU_ISSET(*core, &all));
        cores.take(count()).for_each(|core| CPU_SET(core, &mut some));
        (all, some)
    };
    // SAFETY: the pointer is to a whole set. A refusal leaves the thread's cores as they were.
    let keep_to = |cores: &cpu_set_t| unsafe { sched_setaffinity(THIS_THREAD, LEN, cores) };
    keep_to(&some);
    let server = start_server();
    keep_to(&all);
    server
}

#[cfg(not(target_os = "linux"))]
pub fn confine<T>(start_server: impl FnOnce() -> T) -> T {
    start_server()
}
