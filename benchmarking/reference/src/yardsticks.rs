//! Fixed code that is not Assay's product, one piece for each kind of work.
//!
//! A weight is a multiple of a yardstick, so it follows the product and nothing else. Profiles state how
//! long each takes, so none may ever change its work.

use crate::{Kind, Speeds, Wasm, quiet, thread_time};
use assay_randomx::engine::Fault;
use assay_zcash::synthetic::header_proof;
use randomx_rs::{RandomXCache, RandomXFlag, RandomXVM};
use sha2::{Digest, Sha256};
use sp_core::{Blake2Hasher, Hasher};
use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// A full branch of a state trie.
type Node = [u8; 512];
/// Far more than a processor's caches hold.
const STATE_NODES: usize = 1 << 18;
const NODES_ON_PATH: u64 = 5;
const CARRIED_LEN: usize = 1 << 20;
/// Where a Zcash header's nonce starts.
const NONCE_OFFSET: usize = 108;
const TURNS_FOR_QUIET_TIME: usize = 25;

/// The nanoseconds that one unit of a yardstick took.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// On the thread's CPU clock. Weights rest on this, since waiting for a core would make them lighter.
    pub cpu: f64,
    /// In real time.
    pub wall: f64,
}

/// The yardsticks, with all that they prepare once.
pub struct Yardsticks {
    wasm: Wasm,
    /// One flat allocation. A real trie's speed would depend on the history of the process's heap.
    state: Vec<Node>,
    randomx: Option<RandomXVM>,
    /// Makes every input new, so that no cache of any kind has seen it.
    counter: u64,
}

impl Default for Yardsticks {
    fn default() -> Self {
        let wasm = Wasm::new(assay_guest::WASM_BINARY);
        // The first call compiles it.
        wasm.call(&mut Default::default(), "probe", &[]);
        Self { wasm, state: vec![[1; _]; STATE_NODES], randomx: None, counter: 0 }
    }
}

impl Yardsticks {
    /// The quiet time of each, which takes a few seconds to find.
    pub fn all(&mut self) -> Result<Speeds, Fault> {
        let mut speeds = Speeds::new();
        for &kind in Kind::PRICED {
            let turns = (0..TURNS_FOR_QUIET_TIME).map(|_| self.turn(kind).map(|turn| turn.cpu));
            speeds.insert(kind, quiet(turns.collect::<Result<Vec<_>, _>>()?));
        }
        Ok(speeds)
    }

    /// Times some milliseconds of work of that `kind`.
    pub fn turn(&mut self, kind: Kind) -> Result<Turn, Fault> {
        let units = match kind {
            Kind::Wasm | Kind::RandomxHash | Kind::RandomxCache => 1,
            Kind::Equihash => 100,
            Kind::HashChain => 100_000,
            Kind::Storage => 1_000,
            Kind::Carrying => 4,
        };
        if kind == Kind::RandomxHash {
            if self.randomx.is_none() {
                self.work(Kind::RandomxCache, 1)?;
            }
            // A first hash is slower by however much the work before it took of the processor's caches.
            self.work(kind, 1)?;
        }
        let (wall, cpu) = (Instant::now(), thread_time());
        self.work(kind, units)?;
        let per_unit = |time: Duration| time.as_nanos() as f64 / units as f64;
        Ok(Turn { cpu: per_unit(thread_time() - cpu), wall: per_unit(wall.elapsed()) })
    }

    fn work(&mut self, kind: Kind, units: u64) -> Result<(), Fault> {
        self.counter += units;
        let fresh = self.counter.to_le_bytes();
        match kind {
            Kind::Wasm => drop(self.wasm.call(&mut Default::default(), "probe", &[])),
            Kind::Equihash => (0..units).for_each(|_| verify_equihash()),
            Kind::HashChain => {
                black_box((0..units).fold(Sha256::digest(fresh), |link, _| Sha256::digest(link)));
            }
            Kind::RandomxHash => {
                black_box(self.randomx.as_ref().map(|machine| machine.calculate_hash(&fresh)));
            }
            Kind::RandomxCache => self.randomx = Some(light_randomx(&fresh)?),
            Kind::Storage => self.walk_state(&fresh, units * NODES_ON_PATH),
            Kind::Carrying => {
                let bytes = &self.state.as_flattened()[..CARRIED_LEN];
                for _ in 0..units {
                    let copy = black_box(bytes.to_vec());
                    black_box(Blake2Hasher::hash(&copy));
                }
            }
        }
        Ok(())
    }

    /// Each node's hash picks the next, so that no read can start early.
    fn walk_state(&mut self, seed: &[u8], nodes: u64) {
        let mut hash = Blake2Hasher::hash(seed);
        for _ in 0..nodes {
            let node = &mut self.state[hash.to_low_u64_le() as usize % STATE_NODES];
            node[..32].copy_from_slice(&hash.0);
            hash = Blake2Hasher::hash(node);
        }
    }
}

fn verify_equihash() {
    let proof = black_box(header_proof());
    let (input, nonce) = proof.input.split_at(NONCE_OFFSET);
    assert!(equihash::is_valid_solution(200, 9, input, nonce, proof.solution).is_ok());
}

fn light_randomx(key: &[u8]) -> Result<RandomXVM, Fault> {
    let flags = RandomXFlag::get_recommended_flags() | RandomXFlag::FLAG_SECURE;
    let cache = RandomXCache::new(flags, key).map_err(|_| Fault::OutOfMemory)?;
    RandomXVM::new(flags, Some(cache), None).map_err(|_| Fault::OutOfMemory)
}
