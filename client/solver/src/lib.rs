//! An Equihash solver that keeps to a memory budget: Wagner's algorithm, on rows without pointers.
//!
//! Layer 0 holds every leaf's hash. A round pairs the rows that share their leading digit, and their
//! XORs, without that digit, are the next layer. The last round matches two digits.
//!
//! Rows are never sorted. Each is written once, into the bucket that its leading bits name, and a bucket
//! is paired within the processor's cache. The chunks of memory that a round has read take the rows that
//! it writes, and a compact log of where they came from. The logs lead from a solution back to its leaves.
//! A small budget trades them for time: see [`Strategy`].
//!
//! ```
//! use assay_equihash::Params;
//! use assay_solver::{Budget, Solver, with_nonce};
//!
//! let mut solver = Solver::new(Params::N96K5, &Budget::new(16 << 20))?;
//! let solutions = solver.solve(b"ZcashPoW", &with_nonce(b"header", 0))?;
//! # assert!(!solutions.is_empty());
//! # Ok::<(), assay_solver::Error>(())
//! ```

mod bucket;
mod layer;
mod log;
mod matcher;
mod merge;
mod packing;
mod pass;
mod pool;
mod prefetch;
mod rows;
mod search;
mod shape;
mod strategy;
mod table;
mod tape;
mod trees;
mod worker;

use assay_equihash::{LeafHasher, Params, Personalization, Proof, pack_indices};
use memmap2::MmapMut;
use pool::Pool;
use search::Search;
use std::{
    fs::File,
    io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};
pub use strategy::Strategy;
use tape::Spill;
use worker::{Context, Worker};

/// The bytes that [`with_nonce`] appends.
pub const NONCE_LEN: usize = 32;

/// Why the solver cannot go on.
#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// No strategy fits the budget.
    #[error("the solver needs at least {least} bytes of memory")]
    TooLittleMemory {
        /// The least budget that works, in bytes.
        least: usize,
    },
    /// The memory cannot be allocated.
    #[error("the solver's memory cannot be allocated: {0}")]
    OutOfMemory(#[source] io::Error),
    /// The spill file cannot be made, written or read, as on a full disk.
    #[error("the spill file cannot be used: {0}")]
    Spill(#[source] io::Error),
}

/// What a solver may use.
#[derive(Clone, Debug)]
pub struct Budget {
    memory: usize,
    threads: NonZeroUsize,
    spill: Option<PathBuf>,
}

impl Budget {
    /// At most `memory` bytes, one thread and no disk.
    pub fn new(memory: usize) -> Self {
        Self { memory, threads: NonZeroUsize::MIN, spill: None }
    }

    /// Up to `threads` threads, which work on one input together.
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Keeps the logs in a file under `folder`. The file has no name, so it cannot be left behind.
    pub fn spilling_to(self, folder: impl AsRef<Path>) -> Self {
        Self { spill: Some(folder.as_ref().into()), ..self }
    }
}

/// Solves any number of inputs, in memory that is allocated once.
pub struct Solver {
    strategy: Strategy,
    memory: MmapMut,
    spill: Option<File>,
    workers: Vec<Worker>,
}

impl Solver {
    /// Picks the fastest strategy that fits `budget`.
    pub fn new(params: Params, budget: &Budget) -> Result<Self, Error> {
        let strategy = Strategy::fastest(params, budget)?;
        let spill = budget.spill.as_ref().map(tempfile::tempfile_in).transpose();
        let memory = MmapMut::map_anon(strategy.pool_len).map_err(Error::OutOfMemory)?;
        // Huge pages only make it faster.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let workers = (0..strategy.threads).map(|_| Worker::new(strategy.shape));
        let workers = workers.collect::<Result<_, _>>().map_err(Error::OutOfMemory)?;
        Ok(Self { strategy, memory, spill: spill.map_err(Error::Spill)?, workers })
    }

    /// The strategy that it follows.
    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// The solutions found for `input`, in order: two or fewer on average, and often none.
    pub fn solve(
        &mut self,
        personalization: &Personalization,
        input: &[u8],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let shape = self.strategy.shape;
        let params = shape.params;
        let hasher = &LeafHasher::new(params, personalization, input);

        let mut trees = None;
        for &pass in &self.strategy.passes {
            let spill = self.spill.as_ref().map(Spill::new);
            let pool = &Pool::new(&mut self.memory);
            let context = Context { pass, hasher, pool, spill: spill.as_ref() };
            let search = Search { shape, context, workers: &mut self.workers };
            let traced = search.run(trees).map_err(Error::Spill)?;
            if traced.is_empty() {
                return Ok(Vec::new());
            }
            trees = Some(traced);
        }

        let leaves = trees.iter_mut().flat_map(|trees| trees.in_solution_order());
        let mut solutions: Vec<Vec<u8>> =
            leaves.map(|leaves| pack_indices(params, leaves).collect()).collect();
        // Tracing goes astray if rows were dropped for want of memory, which is rare.
        let personalization = *personalization;
        solutions
            .retain(|solution| Proof { params, personalization, input, solution }.verify().is_ok());
        solutions.sort();
        solutions.dedup();
        Ok(solutions)
    }
}

/// The input that a nonce gives: `prefix`, then the nonce as 32 little-endian bytes.
pub fn with_nonce(prefix: &[u8], nonce: u64) -> Vec<u8> {
    [prefix, &nonce.to_le_bytes(), &[0; NONCE_LEN - 8]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_that_runs_out_only_loses_solutions() {
        let mut solver = Solver::new(Params::N96K5, &Budget::new(usize::MAX)).unwrap();
        let solve = |solver: &mut Solver| -> Vec<_> {
            let inputs = (0..8).map(|nonce| with_nonce(b"", nonce));
            inputs.flat_map(|input| solver.solve(b"ZcashPoW", &input).unwrap()).collect()
        };
        let all = solve(&mut solver);
        let mut counts = Vec::new();
        for kib in [4, 500, 1_000].into_iter().chain((1_800..2_400).step_by(40)) {
            solver.memory = MmapMut::map_anon(kib << 10).unwrap();
            let found = solve(&mut solver);
            assert!(found.iter().all(|solution| all.contains(solution)), "{kib} KiB");
            counts.push(found.len());
        }
        assert!(counts[0] == 0 && counts.contains(&all.len()) && all.len() > 8, "{counts:?}");
    }
}
