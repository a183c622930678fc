//! Helpers that the tests of several crates share. The end-to-end tests are in this crate's `tests`.

mod caps;
mod client;
mod node;
mod record;
mod vectors;

pub use client::{Client, Run};
pub use node::{Node, http, metric};
pub use record::Record;
use std::{
    env,
    net::TcpListener,
    ops::Range,
    path::PathBuf,
    process::{self, Child, Command},
    sync::atomic::{AtomicU32, Ordering},
};
pub use vectors::vectors;

/// What a release left, under its commit, such as `adf9aef/runtime.wasm`.
pub fn released(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "released", path].iter().collect()
}

/// One of the workspace's programs, from `ASSAY_PROGRAMS` or else the running test's own build.
pub fn program(name: &str) -> PathBuf {
    let test = env::current_exe().expect("the test has a path");
    let own_build = test.ancestors().nth(2).expect("tests are in PROFILE/deps");
    let path = env::var_os("ASSAY_PROGRAMS").map_or(own_build.into(), PathBuf::from).join(name);
    assert!(path.exists(), "{path:?} is not built; run scripts/test.sh");
    path
}

/// A port on loopback that nothing listens on, and that no other test of this program gets.
pub fn free_port() -> u16 {
    // Below the range that systems choose from, so that nothing takes it while a node starts or restarts.
    const PORTS: Range<u32> = 16_384..32_768;
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let first = process::id().wrapping_mul(256);
    let count = PORTS.end - PORTS.start;
    let next = |_| PORTS.start + first.wrapping_add(TAKEN.fetch_add(1, Ordering::Relaxed)) % count;
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    PORTS.map(next).map(|port| port as u16).find(is_free).expect("a port is free")
}

/// Fails unless the test is cut off from every network, as one must be that runs an outside node or miner.
pub fn assert_loopback_alone() {
    let routes = std::fs::read_to_string("/proc/net/route").expect("this is Linux");
    assert_eq!(routes.lines().skip(1).count(), 0, "run this with loopback alone");
}

/// Runs `command`, which must succeed, and returns the JSON that it printed and its peak memory in KiB.
pub fn with_peak_memory(command: &Command) -> (Record, u64) {
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    let run = timed.env_remove("ASSAY_SIGNER").output().expect("GNU time is installed");
    let [output, errors] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(run.status.success(), "{errors}");
    let peak = errors.lines().last().and_then(|line| line.parse().ok());
    (Record::parse(&output), peak.expect("the peak comes last"))
}

/// Sends a signal, such as `TERM`, to a process that the test started.
pub fn send_signal(process: &Child, signal: &str) {
    let kill = format!("kill -s {signal} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().is_ok_and(|status| status.success()));
}

/// `bytes` with one bit inverted, counting from the top of the first byte.
pub fn flip_bit(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut flipped = bytes.to_vec();
    flipped[bit / 8] ^= 0x80 >> (bit % 8);
    flipped
}
