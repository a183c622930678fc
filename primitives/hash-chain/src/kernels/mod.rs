//! SHA-256 of a 32-byte message, again and again, for several chains at once.
//!
//! Such a message is one block whose second half is constant, and a digest's words are the next
//! message's, so a chain stays in registers from its first iteration to its last.

#[cfg(all(feature = "std", target_arch = "aarch64"))]
mod arm_sha2;
#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod avx512;
mod rounds;
#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod sha_ni;
#[cfg(all(feature = "std", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod streams;

use crate::Hash;
use assay_cpu::Cpu;
use core::array;

/// A hash, as SHA-256's eight words.
pub type State = [u32; 8];

/// Two AVX-512 registers: one alone leaves the processor waiting on its own results.
pub const MAX_LANES: usize = 32;
/// Enough to hide the latency of the SHA instructions.
const SHA_STREAMS: usize = 4;

pub fn state_of(hash: &Hash) -> State {
    let words = hash.as_chunks().0;
    array::from_fn(|index| u32::from_be_bytes(words[index]))
}

pub fn hash_of(state: &State) -> Hash {
    array::from_fn(|at| state[at / 4].to_be_bytes()[at % 4])
}

/// How many chains `cpu` is best given at once.
pub fn lanes(cpu: Cpu) -> usize {
    match (cpu.has_avx512(), cpu.has_sha()) {
        (true, _) => MAX_LANES,
        (_, true) => SHA_STREAMS,
        _ => 1,
    }
}

/// Takes each of `states` forward by `steps`.
///
/// The kernel narrows with the number of chains, so that no proof is slower than hashing it serially.
pub fn advance(cpu: Cpu, states: &mut [State], steps: u64) {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    let states = avx512::advance(cpu, states, steps);
    #[cfg(all(feature = "std", any(target_arch = "x86_64", target_arch = "aarch64")))]
    let states = streams::advance(cpu, states, steps);
    let _ = cpu;
    for state in states {
        rounds::iterate(state, steps);
    }
}
