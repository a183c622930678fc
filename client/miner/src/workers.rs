//! The threads that hash.

use crate::{
    error::{Error, Result},
    ledger::Ledger,
    memory::Memory,
    task::Task,
};
use assay_equihash::Params;
use assay_job::{PERSONALIZATION, Scheme, Share, equihash_result, randomx_result};
use assay_randomx::{
    Input, Key, Version,
    engine::{self, Cache, Dataset, Machine, Settings},
};
use assay_solver::{Budget, Error::TooLittleMemory, Solver, Strategy};
use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    thread,
};

/// The bytes that talking to a node adds to a program that only solves.
const CONNECTION: usize = 11 << 20;
/// RandomX's cache, and that with its dataset, each with room for the rest of the program and a few threads.
const LIGHT_MODE: Memory = Memory(288 << 20);
const FAST_MODE: Memory = Memory(2_400 << 20);
const THREADS_IN_LIGHT_MODE: usize = 4;
const THREADS_IN_FAST_MODE: usize = 14;
/// The bytes of a RandomX thread's scratchpad, code and stack.
const RANDOMX_THREAD: usize = 3 << 20;

/// Building the dataset takes as long as up to 2,100 hashes in light mode, and luck varies.
const HASHES_THAT_REPAY_FAST_MODE: u128 = 4_000;

/// How a task is best done on this machine.
pub enum Method {
    Equihash { params: Params, budget: Budget, plan: Strategy, solvers: usize },
    RandomX { version: Version, key: Vec<u8>, is_fast: bool, threads: usize },
}

impl Method {
    pub fn choose(task: &Task) -> Result<Self> {
        let threads = task.threads.get();
        match task.scheme {
            Scheme::Equihash { params } => {
                let memory = Memory(task.memory.0.saturating_sub(CONNECTION));
                let budget = memory.for_solver().with_threads(task.threads);
                let plan = Strategy::fastest(params, &budget).map_err(|error| match error {
                    TooLittleMemory { least } => Error::TooLittleMemory {
                        least: Memory(Memory::with_program(least).0 + CONNECTION),
                    },
                    other => other.into(),
                })?;
                // One solver cannot keep many threads busy on small parameters.
                let room = (memory.0 - Memory::with_program(0).0) / plan.memory();
                let solvers = (threads / plan.threads()).min(room).max(1);
                Ok(Self::Equihash { params, budget, plan, solvers })
            }
            Scheme::RandomX { .. } if task.memory < LIGHT_MODE => {
                Err(Error::TooLittleMemory { least: LIGHT_MODE })
            }
            Scheme::RandomX { version, ref key } => {
                let hashes = task.difficulty.get().saturating_mul(task.expected_shares.into());
                let is_fast = hashes >= HASHES_THAT_REPAY_FAST_MODE && task.memory >= FAST_MODE;
                let (least, included) = if is_fast {
                    (FAST_MODE, THREADS_IN_FAST_MODE)
                } else {
                    (LIGHT_MODE, THREADS_IN_LIGHT_MODE)
                };
                let room = included + (task.memory.0 - least.0) / RANDOMX_THREAD;
                Ok(Self::RandomX {
                    version,
                    key: key.to_vec(),
                    is_fast,
                    threads: threads.min(room),
                })
            }
        }
    }

    /// Mines until the ledger stops. A fault stops it, and is left there.
    pub fn run(&self, task: &Task, ledger: &Ledger) {
        match self {
            Self::Equihash { params, budget, solvers, .. } => {
                on_threads(*solvers, ledger, || solve(*params, budget, task, ledger));
            }
            Self::RandomX { version, key, is_fast, threads } => {
                match expand(*version, key, *is_fast, *threads, ledger) {
                    Ok(memory) => on_threads(*threads, ledger, || {
                        hash(*version, memory.clone(), task, ledger)
                    }),
                    Err(fault) => ledger.stop(Some(fault)),
                }
            }
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (work, threads) = match self {
            Self::Equihash { params, plan, solvers, .. } => {
                (format!("Equihash {params} with {plan}"), solvers * plan.threads())
            }
            Self::RandomX { is_fast: true, threads, .. } => {
                ("RandomX in fast mode".into(), *threads)
            }
            Self::RandomX { threads, .. } => ("RandomX in light mode".into(), *threads),
        };
        write!(formatter, "{work}, on {threads} thread{}", if threads == 1 { "" } else { "s" })
    }
}

fn on_threads(threads: usize, ledger: &Ledger, work: impl Fn() -> Result<()> + Sync) {
    // A thread that died unnoticed would hold back every share above its nonce.
    let died = |_| Err(Error::ThreadPanicked);
    let work = || panic::catch_unwind(AssertUnwindSafe(&work)).unwrap_or_else(died);
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| work().unwrap_or_else(|fault| ledger.stop(Some(fault))));
        }
    });
}

fn solve(params: Params, budget: &Budget, task: &Task, ledger: &Ledger) -> Result<()> {
    let mut solver = Solver::new(params, budget)?;
    while let Some((nonce, parent)) = ledger.claim() {
        let input = parent.equihash_input(nonce as u32);
        let solutions = solver.solve(&PERSONALIZATION, &input)?;
        let attempts = solutions.len() as u64;
        // A nonce is paid for once, however many of its solutions would do.
        let share = solutions
            .into_iter()
            .find(|solution| task.difficulty.is_met_by(&equihash_result(&input, solution)))
            .and_then(|solution| Some(Share { nonce, solution: solution.try_into().ok()? }));
        ledger.report(nonce, attempts, share);
    }
    Ok(())
}

/// The memory that all threads hash with.
fn expand(
    version: Version,
    key: &[u8],
    is_fast: bool,
    threads: usize,
    ledger: &Ledger,
) -> Result<engine::Memory> {
    let cache = Cache::new(Key::new(key)?, Settings::allowed_here(), version)?;
    // Light mode gives the same hashes, so it serves if the dataset cannot be had after all.
    let dataset = is_fast.then(|| Dataset::new(&cache, threads, || !ledger.is_stopped()).ok()?);
    Ok(match dataset.flatten() {
        Some(dataset) => engine::Memory::Fast(Arc::new(dataset)),
        None => engine::Memory::Light(Arc::new(cache)),
    })
}

fn hash(version: Version, memory: engine::Memory, task: &Task, ledger: &Ledger) -> Result<()> {
    let mut machine = Machine::new(memory)?;
    while let Some((nonce, parent)) = ledger.claim() {
        let input = parent.randomx_input(nonce as u32);
        let hash = machine.hash_batch(version, &[Input::new(&input)?])?[0];
        let share = Share { nonce, solution: hash };
        let is_share = task.difficulty.is_met_by(&randomx_result(version, &input, &hash));
        ledger.report(nonce, 1, is_share.then(|| share.into()));
    }
    Ok(())
}
