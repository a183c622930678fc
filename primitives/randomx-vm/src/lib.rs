//! RandomX v1 and v2, written from the [specification]. Comments cite its chapters.
//!
//! The interpreter states the algorithm, and runs anywhere. On x86-64, programs are compiled instead.
//! A hash in light mode spends most of its time waiting for memory, so the engine computes several
//! dataset items in turns: those whose addresses one hash already knows, and those of a batch.
//!
//! ```
//! use assay_randomx_engine::{Cache, Hasher, Memory, Options, Version};
//!
//! let cache = Cache::new(b"test key 000", Options::default())?;
//! let mut hasher = Hasher::new(Options::default())?;
//! let hashes = hasher.hash(Memory::Light(&cache), Version::V1, &[b"This is a test"])?;
//! assert_eq!(hashes[0][..4], [0x63, 0x91, 0x83, 0xaa]);
//! # Ok::<(), assay_randomx_engine::Fault>(())
//! ```
//!
//! [specification]: https://github.com/tevador/RandomX/blob/v2.0/doc/specs.md

mod aes;
mod argon2d;
mod arithmetic;
mod cache;
pub mod chunks;
mod dataset;
mod float;
mod hasher;
mod instruction;
mod interpreter;
mod item;
#[cfg_attr(target_arch = "x86_64", path = "x86/mod.rs")]
#[cfg_attr(not(target_arch = "x86_64"), path = "no_compiler.rs")]
mod jit;
mod machine;
mod pages;
mod program;
mod registers;
mod superscalar;

use assay_cpu::Cpu;
pub use cache::Cache;
pub use dataset::Dataset;
pub use hasher::{Hasher, Memory};

const _: () = assert!(cfg!(target_endian = "little"), "memory is read as little-endian words");

/// A RandomX hash.
pub type Hash = [u8; 32];

/// The 64 bytes in which the cache, the dataset and the scratchpad are read.
type Line = [u64; 8];

/// A version of the algorithm. Both have the same cache and dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// As Monero has used it since 2019.
    V1,
    /// With longer programs, AES in the loop, and fewer changes of the rounding mode.
    V2,
}

/// A fault of this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// An allocation failed.
    #[error("RandomX is out of memory")]
    OutOfMemory,
    /// The system does not let a program run code that it has written.
    #[error("this system forbids RandomX's JIT compiler")]
    JitForbidden,
}

/// How hashes are computed. No option changes a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Compile programs, if the processor is one that the compiler serves.
    pub jit: bool,
    /// Ask for transparent huge pages.
    pub huge_pages: bool,
    /// The instructions that may be used.
    pub cpu: Cpu,
}

impl Default for Options {
    fn default() -> Self {
        Self { jit: true, huge_pages: true, cpu: Cpu::current() }
    }
}

impl Options {
    /// Whether programs are compiled, which takes an x86-64 processor with AES-NI.
    pub fn compiles(self) -> bool {
        self.jit && self.cpu.has_aes()
    }
}

/// The commitment to `input` and its `hash`. It can be held against a target without running RandomX.
pub fn commitment(input: &[u8], hash: &Hash) -> Hash {
    blake2b(&[input, hash].concat())
}

/// BLAKE2b with an output of `N` bytes: the specification's Hash256 and Hash512.
fn blake2b<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let hash = blake2b_simd::Params::new().hash_length(N).hash(bytes);
    hash.as_bytes().try_into().expect("the hash has the length that was asked for")
}

/// XORs `line` into `registers`.
fn xor_line(registers: &mut Line, line: &Line) {
    for (register, word) in registers.iter_mut().zip(line) {
        *register ^= word;
    }
}
