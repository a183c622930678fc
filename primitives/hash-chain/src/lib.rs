//! Recursive SHA-256: one iteration is the hash of the previous 32 bytes.
//!
//! Making a chain is serial. A proof names checkpoints along it, which cut it into independent
//! segments, so checking one is parallel: with the `std` feature, in interleaved streams of x86-64's or
//! ARM's SHA instructions, or in AVX-512 lanes. Every path gives the same verdict, and none allocates.
//!
//! ```
//! use assay_hash_chain::{Proof, Segment, segments};
//!
//! let segments: Vec<Segment> = segments([0; 32], 1_000, 64)?.collect();
//! let chain = Proof { start: [0; 32], segments: &segments }.verify()?;
//! assert_eq!(chain.iterations(), 1_000);
//! # Ok::<(), assay_hash_chain::Error>(())
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

mod kernels;
mod lanes;
mod proof;

use assay_cpu::Cpu;
pub use proof::{Error, InProcess, Proof, Segment, VerifiedChain, Verifier};

/// The most segments in a proof.
pub const MAX_SEGMENTS: usize = 1 << 15;
/// The most iterations in a proof, which take minutes. A chain sets a far lower limit of its own.
pub const MAX_ITERATIONS: u64 = 1 << 32;

/// A link of a chain.
pub type Hash = [u8; 32];

/// The hash that `iterations` lead to from `start`.
pub fn advance(cpu: Cpu, start: &Hash, iterations: u64) -> Hash {
    let mut states = [kernels::state_of(start)];
    kernels::advance(cpu, &mut states, iterations);
    kernels::hash_of(&states[0])
}

/// The proof of `iterations` from `start`, with a checkpoint after `every` and at the end.
///
/// Each segment is computed as it is asked for.
pub fn segments(
    start: Hash,
    iterations: u64,
    every: u64,
) -> Result<impl ExactSizeIterator<Item = Segment>, Error> {
    if every == 0 {
        return Err(Error::EmptySegment);
    }
    let count = iterations.div_ceil(every).try_into().unwrap_or(usize::MAX);
    proof::check_size(count, iterations)?;
    let cpu = Cpu::current();
    let mut checkpoint = start;
    Ok((0..count).map(move |done| {
        let iterations = every.min(iterations - done as u64 * every);
        checkpoint = advance(cpu, &checkpoint, iterations);
        Segment { iterations, checkpoint }
    }))
}
