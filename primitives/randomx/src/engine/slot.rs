//! One key's cache, dataset and idle machines.

use super::{
    Cache, Dataset, Fault, Machine, Memory, Settings, lock,
    statistics::{Counters, count},
};
use crate::{Hash, Input, Key};
use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

/// More threads than this may hash at once, but their machines are not kept.
const MAX_IDLE_MACHINES: usize = 8;

pub struct Slot {
    key: Vec<u8>,
    settings: Settings,
    counters: Arc<Counters>,
    /// Locked while the cache is built, so that every other user waits for that one build.
    cache: Mutex<Option<Arc<Cache>>>,
    pool: Mutex<Pool>,
}

/// Every idle machine reads the dataset if there is one, and the cache otherwise.
#[derive(Default)]
struct Pool {
    dataset: Option<Arc<Dataset>>,
    idle: Vec<Machine>,
}

impl Slot {
    /// An empty slot, which costs nothing until it is used.
    pub fn new(key: Key<'_>, settings: Settings, counters: Arc<Counters>) -> Self {
        let key = key.bytes().to_vec();
        Self { key, settings, counters, cache: Mutex::default(), pool: Mutex::default() }
    }

    pub fn key(&self) -> Key<'_> {
        Key(&self.key)
    }

    pub fn cache(&self) -> Result<Arc<Cache>, Fault> {
        let mut kept = lock(&self.cache);
        if let Some(cache) = &*kept {
            return Ok(cache.clone());
        }
        let cache = Arc::new(Cache::new(self.key(), self.settings)?);
        count(&self.counters.cache_builds, 1);
        Ok(kept.insert(cache).clone())
    }

    pub fn has_dataset(&self) -> bool {
        lock(&self.pool).dataset.is_some()
    }

    pub fn set_dataset(&self, dataset: Option<Arc<Dataset>>) {
        let mut pool = lock(&self.pool);
        if pool.dataset.is_some() || dataset.is_some() {
            *pool = Pool { dataset, idle: Vec::new() };
        }
    }

    pub fn hash(&self, input: Input<'_>) -> Result<Hash, Fault> {
        let mut machine = self.take_machine()?;
        let started = Instant::now();
        let hash = machine.hash(input);
        count(&self.counters.hashes, 1);
        count(&self.counters.hashing_nanoseconds, started.elapsed().as_nanos() as u64);

        let mut pool = lock(&self.pool);
        if machine.is_fast() == pool.dataset.is_some() && pool.idle.len() < MAX_IDLE_MACHINES {
            pool.idle.push(machine);
        }
        Ok(hash)
    }

    fn take_machine(&self) -> Result<Machine, Fault> {
        let dataset = {
            let mut pool = lock(&self.pool);
            match pool.idle.pop() {
                Some(machine) => return Ok(machine),
                None => pool.dataset.clone(),
            }
        };
        Machine::new(match dataset {
            Some(dataset) => Memory::Fast(dataset),
            None => Memory::Light(self.cache()?),
        })
    }
}
