//! The verdict on a solution.

use crate::{
    Leaf, LeafHasher, MAX_INPUT_LEN, Params, Personalization, indices, params::MAX_LEAVES,
};
use assay_cpu::Cpu;
use codec::{Decode, Encode};
use sha2::{Digest, Sha256};

/// Why a proof is rejected. The indices cross the host boundary, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// `(n, k)` is not in the allow-list.
    #[codec(index = 1)]
    #[error("the parameters must be 200,9, 144,5, 192,7, 96,5 or 48,5")]
    UnsupportedParams,
    /// The input is longer than [`MAX_INPUT_LEN`].
    #[codec(index = 2)]
    #[error("the input is longer than {MAX_INPUT_LEN} bytes")]
    InputTooLong,
    /// The solution is not [`Params::solution_len`] bytes long.
    #[codec(index = 3)]
    #[error("the solution has the wrong length for its parameters")]
    WrongSolutionLength,
    /// A subtree does not start with a smaller index than its right sibling.
    #[codec(index = 4)]
    #[error("the solution's indices are out of order")]
    IndicesOutOfOrder,
    /// Two sibling subtrees differ in the digit of their level.
    #[codec(index = 5)]
    #[error("the solution's hashes do not collide for this input and personalisation")]
    NoCollision,
    /// The XOR of all hashes is not zero.
    #[codec(index = 6)]
    #[error("the XOR of the solution's hashes is not zero")]
    NonZeroRoot,
    /// An index comes twice.
    #[codec(index = 7)]
    #[error("the solution repeats an index")]
    DuplicateIndex,
}

impl Error {
    /// Whether the fault shows only once the leaves are hashed, which is nearly all of the cost.
    pub fn follows_hashing(self) -> bool {
        matches!(self, Self::NoCollision | Self::NonZeroRoot | Self::DuplicateIndex)
    }
}

/// A puzzle and its claimed solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof<'a> {
    /// The pair `(n, k)`.
    pub params: Params,
    /// The chain's tag.
    pub personalization: Personalization,
    /// The bytes that the work is bound to, nonce included.
    pub input: &'a [u8],
    /// The packed indices.
    pub solution: &'a [u8],
}

impl Proof<'_> {
    /// Checks the solution with the fastest instructions that the process may use.
    pub fn verify(&self) -> Result<(), Error> {
        self.verify_on(Cpu::current())
    }

    /// Checks the solution with the fastest instructions of `cpu`.
    pub fn verify_on(&self, cpu: Cpu) -> Result<(), Error> {
        let params = self.params;
        if self.input.len() > MAX_INPUT_LEN {
            return Err(Error::InputTooLong);
        }
        if self.solution.len() != params.solution_len() {
            return Err(Error::WrongSolutionLength);
        }
        let indices = &mut [0; MAX_LEAVES][..params.leaves()];
        indices::unpack(params, self.solution, indices);
        if !indices::are_ordered(indices) {
            return Err(Error::IndicesOutOfOrder);
        }

        let leaves = &mut [Leaf::default(); MAX_LEAVES][..params.leaves()];
        LeafHasher::new(params, &self.personalization, self.input).hash(cpu, indices, leaves);
        check_collisions(params, leaves)?;
        if !indices::are_distinct(indices) {
            return Err(Error::DuplicateIndex);
        }
        Ok(())
    }

    /// SHA-256 of the input followed by the solution.
    pub fn id(&self) -> [u8; 32] {
        Sha256::new().chain_update(self.input).chain_update(self.solution).finalize().into()
    }
}

/// Folds the tree in place: each level must clear one more digit, and the last must clear two.
fn check_collisions(params: Params, nodes: &mut [Leaf]) -> Result<(), Error> {
    for level in 1..=params.k() {
        let mut any_set = Leaf::default();
        for parent in 0..nodes.len() >> level {
            nodes[parent] = nodes[2 * parent] ^ nodes[2 * parent + 1];
            any_set = any_set | nodes[parent];
        }
        if any_set.leading_zeros() < level * params.digit_bits() {
            return Err(Error::NoCollision);
        }
    }
    if nodes[0].leading_zeros() < params.n() {
        return Err(Error::NonZeroRoot);
    }
    Ok(())
}

/// Where proofs are checked: in the calling code, or behind a host function.
pub trait Verifier {
    /// Whether a Wasm runtime that uses this verifier runs the check as native code.
    const IS_NATIVE: bool;

    /// Returns the verdict of [`Proof::verify`].
    fn verify(proof: &Proof<'_>) -> Result<(), Error>;
}

/// Checks proofs in the calling code. In a runtime that is Wasm, which needs no host function.
#[derive(Clone, Copy, Debug)]
pub struct InProcess;

impl Verifier for InProcess {
    const IS_NATIVE: bool = false;

    fn verify(proof: &Proof<'_>) -> Result<(), Error> {
        proof.verify()
    }
}
