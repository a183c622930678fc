//! Monero headers.
//!
//! What a miner hashes is the hashing blob: varints for the major version, the minor version and the
//! time; the previous block's id; a 4-byte nonce; the tree hash of the transactions; and a varint
//! that counts them, the coinbase included.
//!
//! Monero's code is its specification: see `get_block_hashing_blob` and `calculate_block_hash` in
//! [`cryptonote_format_utils.cpp`](https://github.com/monero-project/monero/blob/v0.18.3.4/src/cryptonote_basic/cryptonote_format_utils.cpp).

use crate::{
    DecodeError,
    wire::{self, Reader},
};
use assay_randomx::{Hash, Hasher, Input, Proof, Version};
use assay_work::{Difficulty, Work};
use core::ops::RangeInclusive;

/// The major versions that are known to use RandomX v1. A later one may not, so it gets no verdict.
const MAJOR_VERSIONS: RangeInclusive<u8> = 12..=16;

/// The id of the earlier block that keys the hash.
pub type SeedHash = [u8; 32];

/// The fields that a block and its hashing blob both start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockHeader {
    version: u8,
    vote: u8,
    time: u64,
    parent: [u8; 32],
}

impl BlockHeader {
    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let version = reader.varint()?;
        if !MAJOR_VERSIONS.contains(&version) {
            return Err(DecodeError::UnsupportedMoneroVersion);
        }
        let vote = reader.varint()?;
        let header = Self { version, vote, time: reader.varint()?, parent: reader.array()? };
        let _nonce: [u8; 4] = reader.array()?;
        Ok(header)
    }
}

/// A hashing blob in its one valid encoding. Its work is not yet checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashingBlob<'a> {
    input: Input<'a>,
    header: BlockHeader,
    merkle_root: [u8; 32],
    transactions: u64,
}

impl<'a> HashingBlob<'a> {
    /// Checks the encoding.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new(bytes);
        let header = BlockHeader::read(&mut reader)?;
        let merkle_root = reader.array()?;
        let transactions = reader.varint()?;
        if transactions == 0 {
            return Err(DecodeError::InvalidCoinbase);
        }
        reader.finish()?;
        // These fields are far shorter than the longest input.
        let input = Input::new(bytes).map_err(|_| DecodeError::TrailingBytes)?;
        Ok(Self { input, header, merkle_root, transactions })
    }

    /// The block's id.
    pub fn id(&self) -> [u8; 32] {
        let bytes = self.input.bytes();
        wire::keccak(&[&wire::varint(bytes.len()), bytes])
    }

    /// The major version.
    pub fn version(&self) -> u8 {
        self.header.version
    }

    /// The minor version, which is a vote for a major one.
    pub fn vote(&self) -> u8 {
        self.header.vote
    }

    /// The miner's clock, in seconds since 1970.
    pub fn time(&self) -> u64 {
        self.header.time
    }

    /// The previous block's id.
    pub fn parent(&self) -> [u8; 32] {
        self.header.parent
    }

    /// The tree hash of the block's transactions.
    pub fn merkle_root(&self) -> [u8; 32] {
        self.merkle_root
    }

    /// The number of the block's transactions, with the coinbase.
    pub fn transactions(&self) -> u64 {
        self.transactions
    }

    /// The RandomX proof that the blob is, given a seed and a difficulty.
    pub fn proof(&self, seed: &'a SeedHash, difficulty: Difficulty) -> Proof<'a> {
        Proof { version: Version::V1, key: seed.into(), input: self.input, difficulty }
    }

    /// Checks that the blob's hash under `seed` meets `difficulty`.
    pub fn verify<H: Hasher>(
        &self,
        seed: &SeedHash,
        difficulty: Difficulty,
    ) -> Result<VerifiedHeader, assay_randomx::Error> {
        Ok(VerifiedHeader {
            pow_hash: self.proof(seed, difficulty).verify::<H>()?,
            id: self.id(),
            header: self.header,
            merkle_root: self.merkle_root,
            seed: *seed,
            work: difficulty.work(),
        })
    }
}

/// A header whose work has been checked.
///
/// It proves that much work on those bytes under that seed. It does not prove that Monero's main
/// chain holds the block, or that the seed and the difficulty are those of its height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifiedHeader {
    id: [u8; 32],
    header: BlockHeader,
    merkle_root: [u8; 32],
    seed: SeedHash,
    pow_hash: Hash,
    work: Work,
}

impl VerifiedHeader {
    /// The block's id.
    pub fn id(&self) -> [u8; 32] {
        self.id
    }

    /// The previous block's id.
    pub fn parent(&self) -> [u8; 32] {
        self.header.parent
    }

    /// The tree hash of the block's transactions.
    pub fn merkle_root(&self) -> [u8; 32] {
        self.merkle_root
    }

    /// The miner's clock, in seconds since 1970.
    pub fn time(&self) -> u64 {
        self.header.time
    }

    /// The seed that it was hashed under.
    pub fn seed(&self) -> SeedHash {
        self.seed
    }

    /// The RandomX hash.
    pub fn pow_hash(&self) -> Hash {
        self.pow_hash
    }

    /// The difficulty that was claimed and met.
    pub fn work(&self) -> Work {
        self.work
    }
}
