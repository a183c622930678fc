//! The bytes of a share, which are laid out so that stock miners can work on them.
//!
//! A nonce's high half is a round, and its low half is the miner's own nonce. The chain, the job, the worker and the
//! round are hashed to 32 bytes, which stand where a block's parent would. No real block has that hash, so no share is
//! a header of a real coin. `docs/jobs.md` has the bytes as tables.

use crate::JobId;
use alloc::vec::Vec;
use assay_equihash::{MAX_SOLUTION_LEN, Params, Proof};
use assay_randomx::{Hash, Version};
pub use assay_zcash::PERSONALIZATION;
use assay_zcash::wire::{compact_size, double_sha256};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use core::array::{self, TryFromSliceError};
use scale_info::TypeInfo;

/// The version of these bytes, which the pallet states as `ShareLayout`.
pub const SHARE_LAYOUT: u32 = 2;

/// The input of a RandomX share, in the shape of a Monero hashing blob.
pub type RandomXInput = [u8; 76];
/// The input of an Equihash share, in the shape of a Zcash header.
pub type EquihashInput = [u8; assay_zcash::INPUT_LEN];

/// A share's nonce, from its halves.
pub fn nonce_of(round: u32, low_half: u32) -> u64 {
    u64::from(round) << 32 | u64::from(low_half)
}

/// The round of a share's nonce.
pub fn round_of(nonce: u64) -> u32 {
    (nonce >> 32) as u32
}

/// All that one worker's inputs in one job have in common. Work on it is worthless to anyone else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge(Vec<u8>);

impl Challenge {
    /// Binds work to a chain, a job and a worker.
    pub fn new(genesis: &impl Encode, id: JobId, seed: &[u8; 32], worker: &impl Encode) -> Self {
        Self((b"AssayJob", genesis, id, seed, worker).encode())
    }

    /// The hash that all inputs of `round` hold.
    pub fn parent(&self, round: u32) -> Parent {
        Parent(blake2b_256(&self.0, &round.to_le_bytes()))
    }

    /// The input of the RandomX share with `nonce`.
    pub fn randomx_input(&self, nonce: u64) -> RandomXInput {
        self.parent(round_of(nonce)).randomx_input(nonce as u32)
    }

    /// The input of the Equihash share with `nonce`.
    pub fn equihash_input(&self, nonce: u64) -> EquihashInput {
        self.parent(round_of(nonce)).equihash_input(nonce as u32)
    }
}

/// The hash of one round of a challenge. It is all that a miner needs to make that round's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent(pub [u8; 32]);

impl Parent {
    /// The RandomX input with that low half of a nonce.
    pub fn randomx_input(&self, low_half: u32) -> RandomXInput {
        let mut input = [0; _];
        input[..5].copy_from_slice(b"Assay");
        input[7..39].copy_from_slice(&self.0);
        input[39..43].copy_from_slice(&low_half.to_le_bytes());
        input
    }

    /// The Equihash input with that low half of a nonce.
    pub fn equihash_input(&self, low_half: u32) -> EquihashInput {
        // Stock miners ignore a job of any other version.
        const VERSION: u32 = 4;
        let mut input = [0; _];
        input[..4].copy_from_slice(&VERSION.to_le_bytes());
        input[4..36].copy_from_slice(&self.0);
        input[136..].copy_from_slice(&low_half.to_le_bytes());
        input
    }
}

/// What must meet a RandomX job's difficulty: an input's `hash`, or under v2 its commitment.
pub fn randomx_result(version: Version, input: &RandomXInput, hash: &Hash) -> Hash {
    match version {
        Version::V1 => *hash,
        Version::V2 => blake2b_256(input, hash),
    }
}

/// What must meet an Equihash job's difficulty: the hash that the share would have as a Zcash header.
pub fn equihash_result(input: &EquihashInput, solution: &[u8]) -> Hash {
    double_sha256(&[&input[..], &compact_size(solution.len() as u32), solution].concat())
}

/// The proof that an Equihash share makes.
pub fn equihash_proof<'a>(
    params: Params,
    input: &'a EquihashInput,
    solution: &'a [u8],
) -> Proof<'a> {
    Proof { params, personalization: PERSONALIZATION, input, solution }
}

fn blake2b_256(first: &[u8], second: &[u8]) -> Hash {
    let mut state = blake2b_simd::Params::new().hash_length(32).to_state();
    let hash = state.update(first).update(second).finalize();
    array::from_fn(|index| hash.as_bytes()[index])
}

/// Up to the longest solution of any scheme.
type SolutionBytes = BoundedVec<u8, ConstU32<{ MAX_SOLUTION_LEN as u32 }>>;

/// What a miner has found.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Share<Solution = SolutionBytes> {
    /// Its round in the high half, and the miner's own nonce in the low one.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Python's `hashlib` gave the hashes here.
    #[test]
    fn the_inputs_and_their_results_have_the_documented_bytes() {
        const PARENT: &str = "c89a2d8235655f36079f6697e48662604a0ee4ff3b9616bf3b254838ea7edc17";
        let challenge = Challenge::new(&[0x11_u8; 32], 0x0102, &[0x22; 32], &[0x33_u8; 32]);
        let nonce = nonce_of(0x0304, 0x0506);
        let zeros = |count: usize| "00".repeat(count);

        let blob = challenge.randomx_input(nonce);
        assert_eq!(hex::encode(blob), format!("41737361790000{PARENT}06050000{}", zeros(33)));
        assert_eq!(randomx_result(Version::V1, &blob, &[7; 32]), [7; 32]);
        let commitment = hex::encode(randomx_result(Version::V2, &blob, &[7; 32]));
        assert_eq!(commitment, "6ca2b55ae2a84e0206e51727d3407cd5d73897f61d4aa2b330e3b6c13df10f42");

        let header = challenge.equihash_input(nonce);
        assert_eq!(hex::encode(header), format!("04000000{PARENT}{}06050000", zeros(100)));
        let hash = hex::encode(equihash_result(&header, &[7; 1_344]));
        assert_eq!(hash, "3fe31a5f98db41065334389d26233cc13f0e9642bbe84ad42e0bb4d1491bcbce");
    }
}
