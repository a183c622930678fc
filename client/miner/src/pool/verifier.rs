//! Checks rigs' shares as the chain will, on threads other than the server's.

use super::lock;
use crate::error::{Error, Result};
use assay_job::{Challenge, Scheme, Share, equihash_proof, equihash_result, randomx_result};
use assay_randomx::{
    Hash, Input, Key, Version,
    engine::{Cache, Machine, Memory, Settings},
};
use assay_stratum::Puzzle;
use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex},
};
use tokio::{sync::Semaphore, task::spawn_blocking};

pub struct Verifier {
    checker: Arc<Checker>,
    threads: Semaphore,
    /// Connections without a valid share yet take turns, so that any number of them delay the others by one share.
    newcomers: Semaphore,
}

struct Checker {
    puzzle: Puzzle,
    /// Only for RandomX.
    memory: Option<Memory>,
    idle_machines: Mutex<Vec<Machine>>,
}

impl Verifier {
    pub async fn new(puzzle: Puzzle, threads: NonZeroUsize) -> Result<Self> {
        let checker = off_thread(|| Checker::new(puzzle)).await?;
        let threads = Semaphore::new(threads.get());
        Ok(Self { checker: checker.into(), threads, newcomers: Semaphore::new(1) })
    }

    /// An error is a fault of this machine, and says nothing of the share.
    pub async fn is_valid(
        &self,
        challenge: &Challenge,
        share: &Share,
        is_newcomer: bool,
    ) -> Result<bool> {
        let _turn = if is_newcomer { Some(self.newcomers.acquire().await) } else { None };
        let _thread = self.threads.acquire().await;
        let (checker, challenge, share) = (self.checker.clone(), challenge.clone(), share.clone());
        off_thread(move || checker.is_valid(&challenge, &share)).await
    }
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    spawn_blocking(work).await.map_err(|_| Error::ThreadPanicked)?
}

impl Checker {
    fn new(puzzle: Puzzle) -> Result<Self> {
        let mut memory = None;
        if let Scheme::RandomX { version, key } = &puzzle.scheme {
            let cache = Cache::new(Key::new(key)?, Settings::allowed_here(), *version)?;
            memory = Some(Memory::Light(cache.into()));
        }
        Ok(Self { puzzle, memory, idle_machines: Mutex::default() })
    }

    fn is_valid(&self, challenge: &Challenge, Share { nonce, solution }: &Share) -> Result<bool> {
        let difficulty = self.puzzle.difficulty;
        match self.puzzle.scheme {
            Scheme::Equihash { params } => {
                let input = challenge.equihash_input(*nonce);
                let is_enough = difficulty.is_met_by(&equihash_result(&input, solution));
                Ok(is_enough && equihash_proof(params, &input, solution).verify().is_ok())
            }
            Scheme::RandomX { version, .. } => {
                let input = challenge.randomx_input(*nonce);
                let Ok(stated) = Hash::try_from(&solution[..]) else { return Ok(false) };
                let is_enough = difficulty.is_met_by(&randomx_result(version, &input, &stated));
                Ok(is_enough && self.hash(version, &input)? == stated)
            }
        }
    }

    fn hash(&self, version: Version, input: &[u8]) -> Result<Hash> {
        let idle = lock(&self.idle_machines).pop();
        let memory = self.memory.clone().expect("a RandomX job has its cache");
        let mut machine = idle.map_or_else(|| Machine::new(memory), Ok)?;
        let hash = machine.hash_batch(version, &[Input::new(input)?])?[0];
        lock(&self.idle_machines).push(machine);
        Ok(hash)
    }
}
