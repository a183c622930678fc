//! Times this machine at each kind of work.
//!
//! A profile's numbers are in the units of these probes, so a probe must never change its work.

use crate::{Kind, Speeds, Wasm, quiet};
use assay_cpu::{Cap, Cpu};
use assay_equihash::{samples::ZCASH_HEADER, zcash::proof_in};
use assay_randomx::{
    Input, Key,
    engine::{Cache, Fault, Machine, Memory, Settings},
};
use sp_core::{Blake2Hasher, Hasher};
use std::{hint::black_box, sync::Arc, time::Instant};

/// A full branch of a state trie.
type Node = [u8; 512];
/// Far more than a processor's caches hold.
const STATE_NODES: usize = 1 << 18;
const NODES_ON_PATH: u64 = 5;

/// The probes, with all that they prepare once.
pub struct Probes {
    cpu: Cpu,
    wasm: Wasm,
    /// One flat allocation. A real trie's speed would depend on the history of the process's heap.
    state: Vec<Node>,
    randomx: Option<Machine>,
    /// Makes every key and input new, so that no cache of any kind has seen it.
    counter: u64,
}

impl Probes {
    /// Probes that use no instructions beyond `cap`, or beyond the cap of the process.
    pub fn new(cap: Cap) -> Self {
        let wasm = Wasm::new(assay_guest::WASM_BINARY);
        // The first call compiles it.
        wasm.call(&mut Default::default(), "probe", &[]);
        Self {
            cpu: Cpu::capped(cap.min(Cap::current())),
            wasm,
            state: vec![[1; _]; STATE_NODES],
            randomx: None,
            counter: 0,
        }
    }

    /// The quiet time of every kind, which takes a few seconds to find.
    pub fn all(&mut self) -> Result<Speeds, Fault> {
        // Hashing uses the cache that was built last.
        Kind::ALL.iter().rev().map(|kind| Ok((*kind, quiet(self.turns(*kind)?)))).collect()
    }

    /// The nanoseconds for one unit of `kind` just now, with whatever is slowing the machine.
    pub fn now(&mut self, kind: Kind) -> Result<f64, Fault> {
        self.turns(kind).map(|turns| turns.iter().sum::<f64>() / turns.len() as f64)
    }

    fn turns(&mut self, kind: Kind) -> Result<Vec<f64>, Fault> {
        let (turns, units) = match kind {
            Kind::Wasm => (25, 1),
            Kind::Equihash => (41, 100),
            Kind::HashChain => (41, 100_000),
            Kind::RandomxHash => (7, 1),
            Kind::RandomxCache => (1, 1),
            Kind::Storage => (41, 1_000),
        };
        if kind == Kind::RandomxHash && self.randomx.is_none() {
            self.work(Kind::RandomxCache, 1)?;
        }
        let turn = |_| {
            let started = Instant::now();
            self.work(kind, units).map(|()| started.elapsed().as_nanos() as f64 / units as f64)
        };
        (0..turns).map(turn).collect()
    }

    fn work(&mut self, kind: Kind, units: u64) -> Result<(), Fault> {
        const IN_BOUNDS: &str = "eight bytes suit a key and an input";
        self.counter += units;
        let fresh = self.counter.to_le_bytes();
        match kind {
            Kind::Wasm => drop(self.wasm.call(&mut Default::default(), "probe", &[])),
            Kind::Equihash => {
                assert!(
                    (0..units)
                        .all(|_| black_box(proof_in(ZCASH_HEADER)).verify_on(self.cpu).is_ok())
                );
            }
            Kind::HashChain => {
                black_box(assay_hash_chain::advance(self.cpu, &[7; 32], units));
            }
            Kind::RandomxHash => {
                black_box(
                    self.randomx
                        .as_mut()
                        .map(|machine| machine.hash(Input::new(&fresh).expect(IN_BOUNDS))),
                );
            }
            Kind::RandomxCache => {
                let mut settings = Settings::default();
                (settings.huge_pages, self.randomx) = (false, None);
                let cache = Cache::new(Key::new(&fresh).expect(IN_BOUNDS), settings)?;
                self.randomx = Some(Machine::new(Memory::Light(Arc::new(cache)))?);
            }
            Kind::Storage => {
                // Each node's hash picks the next, so that no read can start early.
                let mut hash = Blake2Hasher::hash(&fresh);
                for _ in 0..units * NODES_ON_PATH {
                    let node = &mut self.state[hash.to_low_u64_le() as usize % STATE_NODES];
                    node[..32].copy_from_slice(&hash.0);
                    hash = Blake2Hasher::hash(node);
                }
            }
        }
        Ok(())
    }
}
