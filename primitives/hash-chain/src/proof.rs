//! The verdict on a chain.

use crate::{Hash, MAX_ITERATIONS, MAX_SEGMENTS, lanes};
use assay_cpu::Cpu;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// Why a proof is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// There is no segment.
    #[error("a chain needs at least one iteration")]
    NoSegments,
    /// There are more than [`MAX_SEGMENTS`].
    #[error("a proof has at most {MAX_SEGMENTS} segments")]
    TooManySegments,
    /// A segment has no iterations.
    #[error("a segment needs at least one iteration")]
    EmptySegment,
    /// The iterations add up to more than [`MAX_ITERATIONS`].
    #[error("a proof has at most {MAX_ITERATIONS} iterations")]
    TooManyIterations,
    /// The first segment, counted from 0, that does not end at its checkpoint.
    #[error("segment {0}, counted from 0, does not end at its checkpoint")]
    WrongCheckpoint(u32),
}

/// A stretch of a chain, which starts at the checkpoint before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Segment {
    /// Its length.
    pub iterations: u64,
    /// The hash that it ends at.
    pub checkpoint: Hash,
}

/// The claim that `segments` follow from `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof<'a> {
    /// The bytes that the first iteration hashes.
    pub start: Hash,
    /// The chain, in order.
    pub segments: &'a [Segment],
}

impl Proof<'_> {
    /// The iterations in all, if the proof is within its limits. This hashes nothing.
    pub fn iterations(&self) -> Result<u64, Error> {
        let add = |total: u64, segment: &Segment| match segment.iterations {
            0 => Err(Error::EmptySegment),
            length => Ok(total.saturating_add(length)),
        };
        let total = self.segments.iter().try_fold(0, add)?;
        check_size(self.segments.len(), total).map(|()| total)
    }

    /// Checks the chain with the fastest instructions that the process may use.
    pub fn verify(&self) -> Result<VerifiedChain, Error> {
        self.verify_with::<InProcess>()
    }

    /// As [`Self::verify`], leaving the hashing to `V`.
    pub fn verify_with<V: Verifier>(&self) -> Result<VerifiedChain, Error> {
        let iterations = self.iterations()?;
        let end = self.segments.last().ok_or(Error::NoSegments)?.checkpoint;
        match V::first_wrong_segment(self) {
            Some(index) => Err(Error::WrongCheckpoint(index)),
            None => Ok(VerifiedChain { start: self.start, end, iterations }),
        }
    }

    /// Hashes every segment with the fastest instructions of `cpu`, and returns the first that is wrong.
    ///
    /// This does not check the limits: see [`Self::iterations`].
    pub fn first_wrong_segment(&self, cpu: Cpu) -> Option<u32> {
        lanes::first_wrong_segment(cpu, self)
    }
}

pub(crate) fn check_size(segments: usize, iterations: u64) -> Result<(), Error> {
    match segments {
        0 => Err(Error::NoSegments),
        _ if segments > MAX_SEGMENTS => Err(Error::TooManySegments),
        _ if iterations > MAX_ITERATIONS => Err(Error::TooManyIterations),
        _ => Ok(()),
    }
}

/// A chain whose every iteration has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifiedChain {
    start: Hash,
    end: Hash,
    iterations: u64,
}

impl VerifiedChain {
    /// The bytes that the first iteration hashed.
    pub fn start(&self) -> Hash {
        self.start
    }

    /// The last hash.
    pub fn end(&self) -> Hash {
        self.end
    }

    /// The hashes from one to the other.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }
}

/// Where chains are hashed: in the calling code, or behind a host function.
pub trait Verifier {
    /// Whether a Wasm runtime that uses this verifier hashes in native code.
    const IS_NATIVE: bool;

    /// The answer of [`Proof::first_wrong_segment`], for a proof that is within its limits.
    fn first_wrong_segment(proof: &Proof<'_>) -> Option<u32>;
}

/// Hashes in the calling code. In a runtime that is Wasm, which needs no host function.
#[derive(Clone, Copy, Debug)]
pub struct InProcess;

impl Verifier for InProcess {
    const IS_NATIVE: bool = false;

    fn first_wrong_segment(proof: &Proof<'_>) -> Option<u32> {
        proof.first_wrong_segment(Cpu::current())
    }
}
