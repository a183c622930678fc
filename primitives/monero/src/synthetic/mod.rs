//! Made-up chains and transactions, for tests and benchmarks.

mod transfer;

use crate::{
    Checkpoint, Detail, Error, HISTORY, HashingBlob, Header, Network, Proof, Seed, Seeds,
    Transaction,
    difficulty::SPACING,
    merkle, required_difficulty,
    wire::{keccak, varint},
};
use alloc::{vec, vec::Vec};
use assay_header_chain::{Hash, Height};
use bounded_collections::BoundedVec;
pub use transfer::{Transfer, Wallet, slowest_payment};

/// Builds one branch of a chain. A clone builds a fork.
///
/// It mines nothing. Its difficulty stays 1 for as long as the blocks that count came 120 seconds apart or more.
#[derive(Clone, Debug)]
pub struct Builder {
    height: Height,
    headers: Vec<Header>,
}

impl Builder {
    /// Starts at a checkpoint of that `height` and `time`, whose ancestors came on time.
    pub fn new(height: Height, time: u64) -> Self {
        let ancestor = |age: u32| Header {
            id: made_up_id(height - age),
            time: time.saturating_sub(SPACING * u64::from(age)),
            work: u128::from(height - age) + 1,
            detail: Detail::default(),
        };
        Self { height, headers: (0..=height.min(HISTORY - 1)).rev().map(ancestor).collect() }
    }

    /// Gives the ancestors the times that `time_of` has for their positions in the history.
    pub fn with_times(mut self, time_of: impl Fn(usize) -> u64) -> Self {
        for (place, header) in self.headers.iter_mut().enumerate() {
            header.time = time_of(place);
        }
        self
    }

    /// The last header's height.
    pub fn height(&self) -> Height {
        self.height
    }

    /// The last header.
    pub fn tip(&self) -> Header {
        self.headers.last().copied().unwrap_or_default()
    }

    /// A checkpoint of `network` at the last header.
    pub fn checkpoint(&self, network: Network) -> Checkpoint {
        let seed = |height: Height| {
            let header = self.headers.iter().rev().nth((self.height - height) as usize);
            Seed { height, id: header.map_or(made_up_id(height), |header| header.id) }
        };
        let seeds = network.final_seed_heights(self.height).into_iter().map(seed).collect();
        let history = &self.headers[self.headers.len().saturating_sub(HISTORY as usize)..];
        Checkpoint {
            network,
            height: self.height,
            history: BoundedVec::truncate_from(history.into()),
            seeds: Seeds::truncate_from(seeds),
        }
    }

    /// Adds a header of version 16 for so many `transactions`, and returns its hashing blob.
    pub fn next(
        &mut self,
        time: u64,
        merkle_root: Hash,
        transactions: u32,
    ) -> Result<Vec<u8>, Error> {
        let parent = self.tip();
        let time_bytes = varint(time as usize);
        let count = varint(transactions as usize);
        let bytes =
            [&[16, 16][..], &time_bytes, &parent.id, &[0; 4], &merkle_root, &count].concat();

        let blob = HashingBlob::parse(&bytes)?;
        let work = parent.work + required_difficulty(self.height + 1, &self.headers)?.get();
        self.headers.push(Header { id: blob.id(), time, work, detail: (&blob).into() });
        self.height += 1;
        Ok(bytes)
    }
}

fn made_up_id(height: Height) -> Hash {
    keccak(&[&height.to_le_bytes()])
}

/// A proof with so many `siblings`, up to 32, and what its block's header must state.
pub fn proof(height: Height, block: Hash, siblings: u32) -> Result<(Proof, Detail), Error> {
    let transaction = Transaction { prefix: [2; 32], base: [3; 32], prunable: [4; 32] };
    proof_of(transaction, height, block, siblings)
}

/// As [`proof`], for a `transaction` of the caller's.
pub fn proof_of(
    transaction: Transaction,
    height: Height,
    block: Hash,
    siblings: u32,
) -> Result<(Proof, Detail), Error> {
    let siblings = BoundedVec::truncate_from(vec![[1; 32]; siblings as usize]);
    let transactions = 1 << siblings.len();
    let merkle_root = merkle::root(transaction.txid(), 0, transactions, &siblings)?;
    let proof = Proof { height, block, index: 0, siblings, transaction, payment: None };
    Ok((proof, Detail { merkle_root, transactions }))
}
