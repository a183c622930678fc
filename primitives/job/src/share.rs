//! The bytes of a share.
//!
//! | Bytes | Content of the input |
//! | --- | --- |
//! | 8 | `AssayJob` |
//! | 32 | the chain's genesis hash |
//! | 8 | the job's id, little-endian |
//! | 32 | the job's seed |
//! | 32 | the worker's account |
//! | 8 | the nonce, little-endian |
//!
//! On another chain the hash and the account have the lengths of their SCALE encodings.

use crate::JobId;
use alloc::vec::Vec;
use assay_equihash::{MAX_SOLUTION_LEN, Params, Personalization, Proof};
use assay_randomx::Hash;
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use core::array::TryFromSliceError;
use scale_info::TypeInfo;

/// The Equihash personalisation of every share, and the start of every input.
pub const PERSONALIZATION: Personalization = *b"AssayJob";

/// All that one worker's inputs in one job have in common. Work on it is worthless to anyone else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge(Vec<u8>);

impl Challenge {
    /// Binds work to a chain, a job and a worker.
    pub fn new(genesis: &impl Encode, id: JobId, seed: &[u8; 32], worker: &impl Encode) -> Self {
        Self((PERSONALIZATION, genesis, id, seed, worker).encode())
    }

    /// The input of the share with `nonce`.
    pub fn input(&self, nonce: u64) -> Vec<u8> {
        [&self.0[..], &nonce.to_le_bytes()].concat()
    }
}

/// Up to the longest solution of any scheme.
type SolutionBytes = BoundedVec<u8, ConstU32<{ MAX_SOLUTION_LEN as u32 }>>;

/// What a miner has found.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Share<Solution = SolutionBytes> {
    /// The end of its input.
    pub nonce: u64,
    /// The packed indices of an Equihash solution, or the input's RandomX hash.
    pub solution: Solution,
}

/// A RandomX share as it is sent. Without its hash, a copied or guessed nonce would pass now and then.
pub type RandomXShare = Share<Hash>;

impl From<RandomXShare> for Share {
    fn from(Share { nonce, solution }: RandomXShare) -> Self {
        Self { nonce, solution: BoundedVec::truncate_from(solution.into()) }
    }
}

impl TryFrom<&Share> for RandomXShare {
    type Error = TryFromSliceError;

    fn try_from(Share { nonce, solution }: &Share) -> Result<Self, Self::Error> {
        Ok(Self { nonce: *nonce, solution: solution[..].try_into()? })
    }
}

/// The proof that an Equihash share makes. Its [`Proof::id`] must meet the difficulty.
pub fn equihash_proof<'a>(params: Params, input: &'a [u8], solution: &'a [u8]) -> Proof<'a> {
    Proof { params, personalization: PERSONALIZATION, input, solution }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_has_the_documented_bytes() {
        let input =
            Challenge::new(&[0x11_u8; 32], 0x0102, &[0x22; 32], &[0x33_u8; 32]).input(0x0304);
        let [genesis, seed, worker] = ["11", "22", "33"].map(|byte| byte.repeat(32));
        assert_eq!(
            hex::encode(input),
            format!("41737361794a6f62{genesis}0201000000000000{seed}{worker}0403000000000000")
        );
    }
}
