//! Made-up chains and transactions, for tests, benchmarks and examples.

use crate::{
    Checkpoint, Detail, Error, HEADER_LEN, Header, INPUT_LEN, MAX_HISTORY, MIN_VERSION, Network,
    PERSONALIZATION, ParsedHeader, Proof, SOLUTION_PREFIX, Transaction,
    difficulty::{required_bits, target_of},
    merkle,
    wire::{compact_size, double_sha256, reversed},
};
use alloc::{vec, vec::Vec};
use assay_equihash::Params;
use assay_header_chain::{Eras, Error as ChainError, Hash, Height};
use bounded_collections::BoundedVec;

/// A header that is valid on the test network, though it belongs to no chain.
///
/// `cargo run --release -p assay-solver --example samples` mines it again.
pub const ZCASH_HEADER: &[u8; HEADER_LEN] = include_bytes!("../samples/header.bin");

/// The Equihash proof in [`ZCASH_HEADER`].
pub fn header_proof() -> assay_equihash::Proof<'static> {
    assay_equihash::Proof {
        params: Params::N200K9,
        personalization: PERSONALIZATION,
        input: &ZCASH_HEADER[..INPUT_LEN],
        solution: &ZCASH_HEADER[INPUT_LEN + SOLUTION_PREFIX.len()..],
    }
}

/// A test network whose blocks should take a second, and where half of all hashes meet the target if they do.
pub fn quick_network(params: Params, window: u32) -> Network {
    let rules = crate::EraRules { spacing: 1, window, max_past_median: None, easy_after: None };
    Network {
        params,
        easiest_bits: 0x207f_ffff,
        eras: Eras::new([(0, rules)]),
        ..Network::regtest()
    }
}

/// Builds one branch of a chain. A clone builds a fork.
#[derive(Clone, Debug)]
pub struct Builder {
    network: Network,
    height: Height,
    headers: Vec<Header>,
}

impl Builder {
    /// Starts at a checkpoint of that `height` and `time`, whose ancestors came on time and had the easiest target.
    pub fn new(network: Network, height: Height, time: u64) -> Self {
        let spacing = network.eras.at(height).map_or(0, |era| u64::from(era.spacing));
        let ancestor = |age: u32| Header {
            id: double_sha256(&(height - age).to_le_bytes()),
            time: time.saturating_sub(spacing * u64::from(age)),
            work: 0,
            detail: Detail { merkle_root: Hash::default(), bits: network.easiest_bits },
        };
        let headers = (0..=height.min(MAX_HISTORY - 1)).rev().map(ancestor).collect();
        Self { network, height, headers }
    }

    /// Goes on from `checkpoint`.
    pub fn after(Checkpoint { network, height, history }: Checkpoint) -> Self {
        Self { network, height, headers: history.into_inner() }
    }

    /// The last header's height.
    pub fn height(&self) -> Height {
        self.height
    }

    /// The last header.
    pub fn tip(&self) -> Header {
        self.headers.last().copied().unwrap_or_default()
    }

    /// A checkpoint at the last header.
    pub fn checkpoint(&self) -> Checkpoint {
        let history = &self.headers[self.headers.len().saturating_sub(MAX_HISTORY as usize)..];
        let history = BoundedVec::truncate_from(history.into());
        Checkpoint { network: self.network.clone(), height: self.height, history }
    }

    /// Adds a header that meets its target, and returns its bytes. `solve` returns the solutions to an Equihash input.
    pub fn mine(
        &mut self,
        time: u64,
        merkle_root: Hash,
        mut solve: impl FnMut(&[u8]) -> Vec<Vec<u8>>,
    ) -> Result<Vec<u8>, Error> {
        let bits = required_bits(&self.network, self.height + 1, time, &self.headers)?;
        let target = target_of(bits)?;
        let before_nonce = [
            &MIN_VERSION.to_le_bytes()[..],
            &reversed(self.tip().id),
            &merkle_root,
            &Hash::default(),
            &(time as u32).to_le_bytes(),
            &bits.to_le_bytes(),
        ]
        .concat();

        for nonce in 0..=u128::MAX {
            let input = [&before_nonce[..], &nonce.to_le_bytes(), &[0; 16]].concat();
            for solution in solve(&input) {
                let bytes = [&input[..], &compact_size(solution.len() as u32), &solution].concat();
                let header = ParsedHeader::parse(self.network.params, &bytes)?;
                if target.is_met_by(&reversed(header.id)) {
                    self.headers
                        .push(header.with_work(self.tip().work + target.work().0.low_u128()));
                    self.height += 1;
                    return Ok(bytes);
                }
            }
        }
        Err(Error::HashAboveTarget)
    }

    /// As [`Self::mine`], with a solution of zeros.
    pub fn unsolved(&mut self, time: u64, merkle_root: Hash) -> Result<Vec<u8>, Error> {
        let len = self.network.params.solution_len();
        self.mine(time, merkle_root, |_| vec![vec![0; len]])
    }
}

/// A transaction of version 4 with one input and these `outputs`, each an amount and a script.
pub fn payment(outputs: &[(u64, &[u8])]) -> Vec<u8> {
    let mut bytes = [0x8000_0004_u32, 0x892f_2085].map(u32::to_le_bytes).concat();
    // The input spends no earlier output, and has no script.
    bytes.extend([&[1][..], &[0; 32], &[0xff; 4], &[0], &[0xff; 4]].concat());
    bytes.extend(compact_size(outputs.len() as u32));
    for (amount, script) in outputs {
        bytes.extend(amount.to_le_bytes());
        bytes.extend(compact_size(script.len() as u32));
        bytes.extend(*script);
    }
    // The lock time, the expiry, the Sapling balance and three empty lists.
    bytes.extend([0; 19]);
    bytes
}

/// The longest branch, to the last of as many outputs as fit `len` bytes. Returns the proof's Merkle root too.
pub fn slowest_proof(height: Height, block: Hash, len: u32) -> Result<(Proof, Hash), Error> {
    const EMPTY_OUTPUT_LEN: u32 = 9;
    let count = (len.saturating_sub(100) / EMPTY_OUTPUT_LEN).max(1);
    let transaction = Transaction::parse(&payment(&vec![(0, &[][..]); count as usize]))?;
    let siblings = BoundedVec::try_from(vec![[1; 32]; 32]).map_err(|_| ChainError::WrongBranch)?;
    let root = merkle::root(transaction.txid()?, 0, &siblings)?;
    Ok((Proof { height, block, index: 0, siblings, transaction, output: Some(count - 1) }, root))
}
