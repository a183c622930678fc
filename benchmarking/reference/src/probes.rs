//! Times Assay's own verifiers on this machine, and for RandomX the reference library.
//!
//! That tells an operator whether it can validate. Weights rest on [`Yardsticks`] alone.

use crate::{Kind, Speeds, Yardsticks, quiet};
use assay_cpu::{Cap, Cpu};
use assay_hash_chain::{Proof, Segment};
use assay_randomx::{
    Input, Key, Version,
    engine::{Cache, Fault, Machine, Memory, Settings},
};
use assay_zcash::synthetic::header_proof;
use std::{hint::black_box, sync::Arc, time::Instant};

const IN_BOUNDS: &str = "eight bytes suit a key and an input";

/// The probes, with all that they prepare once.
pub struct Probes {
    cpu: Cpu,
    yardsticks: Yardsticks,
    randomx: Option<Machine>,
    /// Makes every key and input new, so that no cache of any kind has seen it.
    counter: u64,
}

impl Probes {
    /// Probes that use no instructions beyond `cap`, or beyond the cap of the process.
    pub fn new(cap: Cap) -> Self {
        let cpu = Cpu::capped(cap.min(Cap::current()));
        Self { cpu, yardsticks: Yardsticks::default(), randomx: None, counter: 0 }
    }

    /// The quiet time of every kind, which takes a few seconds to find.
    pub fn best(&mut self) -> Result<Speeds, Fault> {
        // Hashing uses the cache that was built last.
        Kind::ALL.iter().rev().map(|kind| Ok((*kind, quiet(self.turns(*kind)?)))).collect()
    }

    /// The quiet nanoseconds for one iteration of a chain in four even segments.
    pub fn parallel_hash_chain(&self) -> f64 {
        const ITERATIONS: u64 = 100_000;
        let segments = [Segment { iterations: ITERATIONS / 4, checkpoint: [7; 32] }; 4];
        let proof = Proof { start: [7; 32], segments: &segments };
        quiet((0..41).map(|_| {
            let started = Instant::now();
            black_box(black_box(&proof).first_wrong_segment(self.cpu));
            started.elapsed().as_nanos() as f64 / ITERATIONS as f64
        }))
    }

    fn turns(&mut self, kind: Kind) -> Result<Vec<f64>, Fault> {
        let turns = match kind {
            Kind::Wasm | Kind::Carrying => 25,
            Kind::Equihash | Kind::HashChain | Kind::Storage => 41,
            Kind::RandomxHash => 7,
            Kind::RandomxCache => 3,
        };
        (0..turns).map(|_| self.turn(kind)).collect()
    }

    fn turn(&mut self, kind: Kind) -> Result<f64, Fault> {
        self.counter += 1;
        let fresh = self.counter.to_le_bytes();
        let started = Instant::now();
        let units = match kind {
            Kind::Wasm | Kind::Storage | Kind::Carrying => {
                return Ok(self.yardsticks.turn(kind)?.wall);
            }
            Kind::Equihash => {
                const HEADERS: u64 = 100;
                for _ in 0..HEADERS {
                    assert!(black_box(header_proof()).verify_on(self.cpu).is_ok());
                }
                HEADERS
            }
            Kind::HashChain => {
                const ITERATIONS: u64 = 100_000;
                black_box(assay_hash_chain::advance(self.cpu, &[7; 32], ITERATIONS));
                ITERATIONS
            }
            Kind::RandomxHash => {
                let input = Input::new(&fresh).expect(IN_BOUNDS);
                black_box(
                    self.randomx.as_mut().map(|machine| machine.hash_batch(Version::V1, &[input])),
                );
                1
            }
            Kind::RandomxCache => {
                self.build_cache(Key::new(&fresh).expect(IN_BOUNDS))?;
                1
            }
        };
        Ok(started.elapsed().as_nanos() as f64 / units as f64)
    }

    fn build_cache(&mut self, key: Key<'_>) -> Result<(), Fault> {
        let mut settings = Settings::default();
        settings.huge_pages = false;
        // That is what the figures of every profile are of.
        settings.library = true;
        // The old cache goes first, so that there are never two.
        self.randomx = None;
        let cache = Cache::new(key, settings, Version::V1)?;
        self.randomx = Some(Machine::new(Memory::Light(Arc::new(cache)))?);
        Ok(())
    }
}
