//! Helpers that the tests of several crates share. The end-to-end tests are in this crate's `tests`.

mod client;
mod node;
mod record;
mod vectors;

pub use client::{Client, Run};
pub use node::Node;
pub use record::Record;
use std::{env, path::PathBuf};
pub use vectors::vectors;

/// One of the workspace's programs, from the build that the running test belongs to.
pub fn program(name: &str) -> PathBuf {
    let test = env::current_exe().expect("the test has a path");
    let path = test.ancestors().nth(2).expect("tests are in PROFILE/deps").join(name);
    assert!(path.exists(), "{path:?} is not built; run scripts/test.sh");
    path
}

/// `bytes` with one bit inverted, counting from the top of the first byte.
pub fn flip_bit(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut flipped = bytes.to_vec();
    flipped[bit / 8] ^= 0x80 >> (bit % 8);
    flipped
}
