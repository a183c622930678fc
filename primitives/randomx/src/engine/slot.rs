//! One key's cache, dataset and idle machines.

use super::{
    Cache, Dataset, Fault, Machine, Memory, Settings, lock,
    statistics::{Counters, count},
};
use crate::{Hash, Input, Key, Version};
use std::{
    num::NonZeroUsize,
    panic,
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

/// More threads than this may hash at once, but their machines are not kept.
const MAX_IDLE_MACHINES: usize = 8;

/// What a batch may use.
#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: NonZeroUsize,
    pub dataset: bool,
}

pub struct Slot {
    key: Vec<u8>,
    settings: Settings,
    /// The version that chooses the engine.
    version: Version,
    counters: Arc<Counters>,
    /// Locked while the cache is built, so that every other user waits for that one build.
    cache: Mutex<Option<Arc<Cache>>>,
    pool: Mutex<Pool>,
    /// Serves v2 where this slot is the reference library's, which has only v1.
    for_v2: Option<Box<Self>>,
}

#[derive(Default)]
struct Pool {
    dataset: Option<Arc<Dataset>>,
    /// None of them reads a dataset that the pool has given up.
    idle: Vec<Machine>,
}

impl Slot {
    /// An empty slot, which costs nothing until it is used.
    pub fn new(key: Key<'_>, settings: Settings, counters: &Arc<Counters>) -> Self {
        let empty = |version| Self {
            key: key.bytes().to_vec(),
            settings,
            version,
            counters: counters.clone(),
            cache: Mutex::default(),
            pool: Mutex::default(),
            for_v2: None,
        };
        if settings.uses_library(Version::V1) {
            Self { for_v2: Some(Box::new(empty(Version::V2))), ..empty(Version::V1) }
        } else {
            empty(Version::V2)
        }
    }

    pub fn key(&self) -> Key<'_> {
        Key(&self.key)
    }

    pub fn cache(&self) -> Result<Arc<Cache>, Fault> {
        let mut kept = lock(&self.cache);
        if let Some(cache) = &*kept {
            return Ok(cache.clone());
        }
        let cache = Arc::new(Cache::new(self.key(), self.settings, self.version)?);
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

    /// Hashes `inputs` in equal chunks, the first of them on this thread.
    pub fn hash(
        &self,
        version: Version,
        inputs: &[Input<'_>],
        resources: Resources,
    ) -> Result<Vec<Hash>, Fault> {
        if let (Version::V2, Some(slot)) = (version, &self.for_v2) {
            return slot.hash(version, inputs, resources);
        }
        let hash_chunk = |chunk| self.hash_chunk(version, chunk, resources.dataset);
        let mut chunks = inputs.chunks(inputs.len().div_ceil(resources.threads.get()).max(1));
        let Some(first) = chunks.next() else { return Ok(Vec::new()) };
        thread::scope(|scope| {
            let start = |chunk| {
                let builder = thread::Builder::new().name("randomx-batch".into());
                (chunk, builder.spawn_scoped(scope, move || hash_chunk(chunk)))
            };
            let others: Vec<_> = chunks.map(start).collect();
            let mut hashes = hash_chunk(first)?;
            for (chunk, thread) in others {
                hashes.extend(match thread {
                    Ok(thread) => {
                        thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?
                    }
                    // The system had no thread to give.
                    Err(_) => hash_chunk(chunk)?,
                });
            }
            Ok(hashes)
        })
    }

    /// This returns every fault, since a panic on a thread other than the caller's would end a node.
    fn hash_chunk(
        &self,
        version: Version,
        inputs: &[Input<'_>],
        may_use_dataset: bool,
    ) -> Result<Vec<Hash>, Fault> {
        let mut machine = self.take_machine(may_use_dataset)?;
        let started = Instant::now();
        let hashes = machine.hash_batch(version, inputs)?;
        count(&self.counters.hashes, hashes.len() as u64);
        count(&self.counters.hashing_nanoseconds, started.elapsed().as_nanos() as u64);

        let mut pool = lock(&self.pool);
        if (!machine.is_fast() || pool.dataset.is_some()) && pool.idle.len() < MAX_IDLE_MACHINES {
            pool.idle.push(machine);
        }
        Ok(hashes)
    }

    fn take_machine(&self, may_use_dataset: bool) -> Result<Machine, Fault> {
        let dataset = {
            let mut pool = lock(&self.pool);
            let dataset = pool.dataset.clone().filter(|_| may_use_dataset);
            pool.idle.retain(|machine| machine.is_fast() == dataset.is_some());
            match pool.idle.pop() {
                Some(machine) => return Ok(machine),
                None => dataset,
            }
        };
        Machine::new(match dataset {
            Some(dataset) => Memory::Fast(dataset),
            None => Memory::Light(self.cache()?),
        })
    }
}
