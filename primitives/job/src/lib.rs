//! Mining jobs, as the pallet and a miner both see them: terms, shares and records.
//!
//! ```
//! use assay_job::Challenge;
//!
//! // Work is bound to a chain's genesis hash, a job with its seed, and a worker.
//! let challenge = |worker: [u8; 32]| Challenge::new(&[1_u8; 32], 0, &[2; 32], &worker);
//! assert_ne!(challenge([3; 32]).randomx_input(7), challenge([4; 32]).randomx_input(7));
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod share;

use assay_equihash::Params;
use assay_randomx::{MAX_KEY_LEN, Version};
use assay_sum_trie::{Leaf, Root};
use assay_work::Difficulty;
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;
pub use share::{
    Challenge, EquihashInput, PERSONALIZATION, Parent, RandomXInput, RandomXShare, SHARE_LAYOUT,
    Share, equihash_proof, equihash_result, nonce_of, randomx_result, round_of,
};

/// Names a job. No id is used twice.
pub type JobId = u64;

/// The kind of work that a job pays for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum Scheme {
    /// Equihash solutions, whose hash as a Zcash header meets the difficulty.
    #[codec(index = 0)]
    Equihash {
        /// The pair `(n, k)`.
        params: Params,
    },
    /// RandomX hashes that meet the difficulty, or under v2 whose commitments do.
    #[codec(index = 1)]
    RandomX {
        /// The algorithm.
        version: Version,
        /// An active key.
        key: BoundedVec<u8, ConstU32<{ MAX_KEY_LEN as u32 }>>,
    },
}

/// What a job's creator offers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Terms<Balance> {
    /// The kind of work.
    pub scheme: Scheme,
    /// One hash or solution in so many is a share. It is also the work that a share counts for.
    pub difficulty: u64,
    /// What each share pays.
    pub reward: Balance,
    /// What is held to pay for shares.
    pub budget: Balance,
    /// The most accounts that may take part.
    pub max_workers: u32,
}

impl<Balance> Terms<Balance> {
    /// The difficulty, unless it is zero, which no job has.
    pub fn share_difficulty(&self) -> Option<Difficulty> {
        Difficulty::new(self.difficulty.into())
    }

    /// The work of so many shares. A job's own never pass 64 bits.
    pub fn work_of(&self, shares: u64) -> u64 {
        shares.saturating_mul(self.difficulty)
    }

    /// The leaf that records a worker's `shares`. Its key and its value are both the raw `account`.
    pub fn leaf(&self, account: &[u8], shares: u64) -> Leaf {
        Leaf::hashed(account, account, self.work_of(shares))
    }
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub enum Status<BlockNumber> {
    /// Its budget is held. It takes shares until it is over.
    #[codec(index = 0)]
    Open,
    /// Its trie is sealed, and what was not paid is returned.
    #[codec(index = 1)]
    Closed {
        /// The trie's last root.
        root: Root,
        /// The last block in which it cannot be cleared.
        kept_until: BlockNumber,
    },
    /// Its workers and its trie are being deleted.
    #[codec(index = 2)]
    BeingCleared,
}

/// A job, without its workers.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Job<AccountId, Balance, BlockNumber> {
    /// The account that funds it.
    pub creator: AccountId,
    /// What it offers.
    pub terms: Terms<Balance>,
    /// The last block that takes shares.
    pub deadline: BlockNumber,
    /// Follows from the block before the opening one, so that no share can be mined before that.
    pub seed: [u8; 32],
    /// The sum trie of its workers' work.
    pub trie: u64,
    /// What is held for its storage.
    pub deposit: Balance,
    /// The shares that the budget pays for.
    pub max_shares: u64,
    /// The shares that have been paid.
    pub shares: u64,
    /// The accounts that have been paid.
    pub workers: u32,
    /// How far it has come.
    pub status: Status<BlockNumber>,
}

impl<AccountId, Balance, BlockNumber> Job<AccountId, Balance, BlockNumber> {
    /// The shares that the budget still pays for.
    pub fn shares_left(&self) -> u64 {
        self.max_shares.saturating_sub(self.shares)
    }

    /// The work of all its shares, which is the sum of its trie.
    pub fn total_work(&self) -> u64 {
        self.terms.work_of(self.shares)
    }
}

/// One account's part in a job. It is the same size however many shares there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Worker {
    /// The shares that it has been paid for.
    pub shares: u64,
    /// The nonce of the last of them. The next must be higher.
    pub last_nonce: u64,
}
