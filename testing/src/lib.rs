//! Helpers that the tests of several crates share. The end-to-end tests are in this crate's `tests`.

mod client;
mod node;
mod record;
mod vectors;

pub use client::{Client, Run};
pub use node::Node;
pub use record::Record;
use std::{
    env,
    net::TcpListener,
    path::PathBuf,
    process::{Child, Command},
};
pub use vectors::vectors;

/// One of the workspace's programs, from the build that the running test belongs to.
pub fn program(name: &str) -> PathBuf {
    let test = env::current_exe().expect("the test has a path");
    let path = test.ancestors().nth(2).expect("tests are in PROFILE/deps").join(name);
    assert!(path.exists(), "{path:?} is not built; run scripts/test.sh");
    path
}

/// Ports on loopback that nothing listens on just now.
pub fn free_ports<const COUNT: usize>() -> [u16; COUNT] {
    let listeners = [(); COUNT].map(|()| TcpListener::bind("127.0.0.1:0").expect("a port is free"));
    listeners.map(|listener| listener.local_addr().expect("it is bound").port())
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
