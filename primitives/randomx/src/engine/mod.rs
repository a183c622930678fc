//! RandomX hashes for any number of threads, in bounded memory.
//!
//! The [`Engine`] keeps one cache for each pinned key, one scratch cache that all other keys take turns
//! in, and at most one dataset. What it keeps changes how long a hash takes, never the hash.

mod fault;
mod known_answers;
mod library;
mod memory;
mod settings;
mod slot;
mod statistics;

use crate::{Hash, Input, Key, MAX_ACTIVE_KEYS, MAX_RESERVED_KEYS, Version};
pub use fault::Fault;
pub use memory::{Cache, Dataset, Machine, Memory};
pub use settings::{ResidentDataset, Settings, all_cores};
use slot::{Resources, Slot};
pub use statistics::Statistics;
use statistics::{Counters, count};
use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

/// The active keys of the best chain, and those of a fork that is being imported.
pub const MAX_PINNED_KEYS: usize = 2 * (MAX_ACTIVE_KEYS + MAX_RESERVED_KEYS);

/// The most threads that hash under keys that are not pinned, or wait to.
const MAX_SCRATCH_CALLERS: usize = 16;

/// Caches and machines for every key in use.
pub struct Engine {
    settings: Settings,
    resources: Mutex<Resources>,
    counters: Arc<Counters>,
    slots: Mutex<Slots>,
    /// Held for a whole batch under an unpinned key, or each thread could bring a cache of its own.
    /// Its references count the callers that hold it or wait for it.
    scratch_queue: Arc<Mutex<()>>,
    /// Held while a dataset is built, so that no two are.
    dataset_turn: Mutex<()>,
}

#[derive(Default)]
struct Slots {
    /// The newest key is last.
    pinned: Vec<Arc<Slot>>,
    scratch: Option<Arc<Slot>>,
    resident: Option<Vec<u8>>,
}

impl Slots {
    fn find_pinned(&self, key: Key<'_>) -> Option<Arc<Slot>> {
        self.pinned.iter().find(|slot| slot.key() == key).cloned()
    }

    fn is_resident(&self, key: Key<'_>) -> bool {
        self.resident.as_deref() == Some(key.bytes())
    }

    /// The one slot that is to have a dataset.
    fn dataset_holder(&self, settings: Settings) -> Option<&Arc<Slot>> {
        let resident = self.pinned.iter().find(|slot| self.is_resident(slot.key()));
        if settings.dataset {
            resident.or(self.pinned.last())
        } else {
            resident.filter(|_| settings.resident_dataset != ResidentDataset::Never)
        }
    }

    fn is_dataset_holder(&self, slot: &Arc<Slot>, settings: Settings) -> bool {
        self.dataset_holder(settings).is_some_and(|holder| Arc::ptr_eq(holder, slot))
    }

    fn drop_other_datasets(&self, settings: Settings) {
        for slot in self.pinned.iter().filter(|slot| !self.is_dataset_holder(slot, settings)) {
            slot.set_dataset(None);
        }
    }
}

static GLOBAL: OnceLock<Engine> = OnceLock::new();

impl Engine {
    /// An engine that holds nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            resources: Mutex::new(Resources { threads: settings.threads, dataset: true }),
            counters: Arc::default(),
            slots: Mutex::default(),
            scratch_queue: Arc::default(),
            dataset_turn: Mutex::default(),
        }
    }

    /// The engine behind the host functions. It has default settings unless [`Self::install`] ran first.
    pub fn global() -> &'static Self {
        GLOBAL.get_or_init(|| Self::new(Settings::default()))
    }

    /// Makes the global engine, unless it is already made.
    pub fn install(settings: Settings) -> &'static Self {
        GLOBAL.get_or_init(|| Self::new(settings))
    }

    /// Hashes `input`, first building the key's cache if it is missing.
    pub fn hash(&self, version: Version, key: Key<'_>, input: Input<'_>) -> Result<Hash, Fault> {
        Ok(self.hash_batch(version, key, &[input])?[0])
    }

    /// Hashes each of `inputs` on the settings' threads, first building the key's cache if it is missing.
    pub fn hash_batch(
        &self,
        version: Version,
        key: Key<'_>,
        inputs: &[Input<'_>],
    ) -> Result<Vec<Hash>, Fault> {
        let resources = *lock(&self.resources);
        let waits_for_dataset = self.settings.resident_dataset == ResidentDataset::OnFirstUse;
        if waits_for_dataset && resources.dataset && lock(&self.slots).is_resident(key) {
            self.prepare_dataset()?;
        }
        let pinned = lock(&self.slots).find_pinned(key);
        if let Some(slot) = pinned {
            return slot.hash(version, inputs, resources);
        }
        // Each caller that waits holds one of the executor's instances, which block import needs too.
        let place_in_queue = self.scratch_queue.clone();
        if Arc::strong_count(&place_in_queue) > MAX_SCRATCH_CALLERS + 1 {
            return Err(Fault::Busy);
        }
        let _turn = lock(&place_in_queue);
        let slot = {
            let mut slots = lock(&self.slots);
            // The key may have been pinned during the wait.
            slots.find_pinned(key).unwrap_or_else(|| {
                let kept = slots.scratch.take().filter(|slot| slot.key() == key);
                slots.scratch.insert(kept.unwrap_or_else(|| self.new_slot(key))).clone()
            })
        };
        slot.hash(version, inputs, resources)
    }

    /// Keeps the caches of `keys`, oldest first, and of no others. Tells whether that is a change.
    ///
    /// This builds nothing: see [`Self::prepare`]. Only the last [`MAX_PINNED_KEYS`] are pinned.
    pub fn pin(&self, keys: &[Key<'_>]) -> bool {
        let keys = &keys[keys.len().saturating_sub(MAX_PINNED_KEYS)..];
        let mut slots = lock(&self.slots);
        if slots.pinned.iter().map(|slot| slot.key()).eq(keys.iter().copied()) {
            return false;
        }
        let slot_for = |&key: &Key<'_>| {
            let kept = slots.find_pinned(key);
            let kept = kept.or_else(|| slots.scratch.take_if(|slot| slot.key() == key));
            kept.unwrap_or_else(|| self.new_slot(key))
        };
        slots.pinned = keys.iter().map(slot_for).collect();
        slots.drop_other_datasets(self.settings);
        true
    }

    /// Names the key that is resident or about to be, which counts while it is pinned. Tells whether
    /// that is a change.
    pub fn set_resident(&self, key: Option<Key<'_>>) -> bool {
        let mut slots = lock(&self.slots);
        if slots.resident.as_deref() == key.map(Key::bytes) {
            return false;
        }
        slots.resident = key.map(|key| key.bytes().to_vec());
        slots.drop_other_datasets(self.settings);
        true
    }

    /// Whether a key is resident, or about to be.
    pub fn has_resident_key(&self) -> bool {
        lock(&self.slots).resident.is_some()
    }

    /// Builds the pinned keys' caches, and then the dataset if the settings ask for one.
    ///
    /// Call it from a background thread after each change of the pins. It gives up on a dataset that is
    /// no longer wanted; hashes go on meanwhile.
    pub fn prepare(&self) -> Result<(), Fault> {
        // Weak, so that a key that is unpinned meanwhile is neither built nor kept.
        let waiting: Vec<_> = lock(&self.slots).pinned.iter().map(Arc::downgrade).collect();
        for slot in waiting.iter().rev().filter_map(|slot| slot.upgrade()) {
            slot.cache()?;
        }
        self.prepare_dataset()
    }

    fn prepare_dataset(&self) -> Result<(), Fault> {
        let _turn = lock(&self.dataset_turn);
        let holder = lock(&self.slots).dataset_holder(self.settings).cloned();
        let Some(slot) = holder.filter(|slot| !slot.has_dataset()) else { return Ok(()) };

        // Weights count on a resident key's dataset from a set block on. Any other can take its time.
        let is_resident = lock(&self.slots).is_resident(slot.key());
        let threads = if is_resident { all_cores().get() } else { 1 };
        let is_wanted = || lock(&self.slots).is_dataset_holder(&slot, self.settings);
        let cache = slot.cache()?;
        let Some(dataset) = Dataset::new(&cache, threads, is_wanted)? else { return Ok(()) };
        let dataset = Arc::new(dataset);
        known_answers::check_agreement(Memory::Light(cache), Memory::Fast(dataset.clone()))?;

        let slots = lock(&self.slots);
        if slots.is_dataset_holder(&slot, self.settings) {
            slot.set_dataset(Some(dataset));
            count(&self.counters.dataset_builds, 1);
        }
        Ok(())
    }

    /// Runs `work` while this engine hashes as one that has no dataset, and so many `threads`, would.
    pub fn without_dataset<T>(&self, threads: NonZeroUsize, work: impl FnOnce() -> T) -> T {
        *lock(&self.resources) = Resources { threads, dataset: false };
        let result = work();
        *lock(&self.resources) = Resources { threads: self.settings.threads, dataset: true };
        result
    }

    /// Checks hashes that the algorithm's authors published, with this engine's settings.
    pub fn self_test(&self) -> Result<(), Fault> {
        known_answers::check(self.settings)
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// What the engine has done so far.
    pub fn statistics(&self) -> Statistics {
        self.counters.read()
    }

    fn new_slot(&self, key: Key<'_>) -> Arc<Slot> {
        Arc::new(Slot::new(key, self.settings, &self.counters))
    }
}

/// Hashes with the global engine.
impl crate::Hasher for Engine {
    fn hash(version: Version, key: Key<'_>, input: Input<'_>) -> Hash {
        <Self as crate::Hasher>::hash_batch(version, key, &[input])[0]
    }

    fn hash_batch(version: Version, key: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash> {
        Self::global().hash_batch(version, key, inputs).unwrap_or_else(|fault| panic!("{fault}"))
    }
}

/// Each value under these locks is replaced whole, so a panic cannot leave one half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
