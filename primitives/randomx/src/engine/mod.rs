//! RandomX hashes for any number of threads, in bounded memory.
//!
//! The [`Engine`] keeps one cache for each pinned key, and one scratch cache that all other keys take
//! turns in. What is pinned changes how long a hash takes, never the hash.

mod library;
mod slot;
mod statistics;

use crate::{Hash, Input, Key, MAX_ACTIVE_KEYS, MAX_RESERVED_KEYS, Version};
pub use library::{Cache, Dataset, Machine, Memory};
use slot::Slot;
pub use statistics::Statistics;
use statistics::{Counters, count};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// The active keys of the best chain, and those of a fork that is being imported.
pub const MAX_PINNED_KEYS: usize = 2 * (MAX_ACTIVE_KEYS + MAX_RESERVED_KEYS);

/// The most threads that hash under keys that are not pinned, or wait to.
const MAX_SCRATCH_CALLERS: usize = 16;

/// A fault of this machine. It says nothing about the proof at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[non_exhaustive]
pub enum Fault {
    /// An allocation failed.
    #[error("RandomX is out of memory: each key needs 256 MiB, and fast mode 2 GiB more")]
    OutOfMemory,
    /// The system does not let a program run code that it has written.
    #[error("this system forbids RandomX's JIT compiler")]
    JitForbidden,
    /// Too many threads are waiting to hash under keys that are not pinned.
    #[error("too many RandomX hashes are waiting for keys that are not active")]
    Busy,
    /// A known-answer test gave another hash.
    #[error("RandomX gives wrong hashes on this machine")]
    WrongAnswer,
}

/// How hashes are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Compile programs to machine code, which is about ten times as fast as interpreting them.
    pub jit: bool,
    /// Ask for transparent huge pages.
    pub huge_pages: bool,
    /// Keep a dataset for the newest pinned key.
    pub dataset: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { jit: true, huge_pages: true, dataset: false }
    }
}

impl Settings {
    /// The defaults, but with the interpreter if this system forbids the JIT compiler.
    pub fn allowed_here() -> Self {
        let jit = library::flags_for(Self::default()) != Err(Fault::JitForbidden);
        Self { jit, ..Self::default() }
    }
}

/// Caches and machines for every key in use.
pub struct Engine {
    settings: Settings,
    counters: Arc<Counters>,
    slots: Mutex<Slots>,
    /// Held for a whole hash under an unpinned key, or each thread could bring a cache of its own.
    /// Its references count the callers that hold it or wait for it.
    scratch_queue: Arc<Mutex<()>>,
}

#[derive(Default)]
struct Slots {
    /// The newest key is last.
    pinned: Vec<Arc<Slot>>,
    scratch: Option<Arc<Slot>>,
}

impl Slots {
    fn find_pinned(&self, key: Key<'_>) -> Option<Arc<Slot>> {
        self.pinned.iter().find(|slot| slot.key() == key).cloned()
    }
}

static GLOBAL: OnceLock<Engine> = OnceLock::new();

impl Engine {
    /// An engine that holds nothing yet.
    pub fn new(settings: Settings) -> Self {
        let (counters, slots, scratch_queue) = Default::default();
        Self { settings, counters, slots, scratch_queue }
    }

    /// The engine behind the host function. It has default settings unless [`Self::install`] ran first.
    pub fn global() -> &'static Self {
        Self::install(Settings::default())
    }

    /// Makes the global engine, unless it is already made.
    pub fn install(settings: Settings) -> &'static Self {
        GLOBAL.get_or_init(|| Self::new(settings))
    }

    /// Hashes `input`, first building the key's cache if it is missing.
    pub fn hash(&self, key: Key<'_>, input: Input<'_>) -> Result<Hash, Fault> {
        let pinned = lock(&self.slots).find_pinned(key);
        if let Some(slot) = pinned {
            return slot.hash(input);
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
        slot.hash(input)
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
        for older in slots.pinned.iter().rev().skip(1) {
            older.set_dataset(None);
        }
        true
    }

    /// Builds the pinned keys' caches, and then the dataset if the settings ask for one.
    ///
    /// Call it from one background thread after each change of the pins. It gives up on a dataset
    /// once they change again; hashes go on meanwhile.
    pub fn prepare(&self) -> Result<(), Fault> {
        let pinned = || lock(&self.slots).pinned.clone();
        // Weak, so that a key that is unpinned meanwhile is neither built nor kept.
        let waiting: Vec<_> = pinned().iter().map(Arc::downgrade).collect();
        for slot in waiting.iter().rev().filter_map(|slot| slot.upgrade()) {
            slot.cache()?;
        }
        let newest = pinned().pop();
        match newest {
            Some(slot) if self.settings.dataset && !slot.has_dataset() => self.build_dataset(&slot),
            _ => Ok(()),
        }
    }

    fn build_dataset(&self, slot: &Arc<Slot>) -> Result<(), Fault> {
        let is_newest =
            |slots: &Slots| slots.pinned.last().is_some_and(|last| Arc::ptr_eq(last, slot));
        let cache = slot.cache()?;
        let Some(dataset) =
            Dataset::new(&cache, 1, || is_newest(&lock(&self.slots)))?.map(Arc::new)
        else {
            return Ok(());
        };
        // Fast mode runs other compiled code than the known-answer test does.
        let hash_from =
            |memory| Ok::<_, Fault>(Machine::new(memory)?.hash(Input(b"light and fast agree")));
        if hash_from(Memory::Light(cache))? != hash_from(Memory::Fast(dataset.clone()))? {
            return Err(Fault::WrongAnswer);
        }
        let slots = lock(&self.slots);
        if is_newest(&slots) {
            slot.set_dataset(Some(dataset));
            count(&self.counters.dataset_builds, 1);
        }
        Ok(())
    }

    /// Checks a hash that the algorithm's authors published, with this engine's settings.
    pub fn self_test(&self) -> Result<(), Fault> {
        const ANSWER: Hash = *b"\x63\x91\x83\xaa\xe1\xbf\x4c\x9a\x35\x88\x4c\xb4\x6b\x09\xca\xd9\
                                \x17\x5f\x04\xef\xd7\x68\x4e\x72\x62\xa0\xac\x1c\x2f\x0b\x4e\x3f";
        let hash = Self::new(self.settings).hash(Key(b"test key 000"), Input(b"This is a test"))?;
        (hash == ANSWER).then_some(()).ok_or(Fault::WrongAnswer)
    }

    /// What the engine has done so far.
    pub fn statistics(&self) -> Statistics {
        self.counters.read()
    }

    fn new_slot(&self, key: Key<'_>) -> Arc<Slot> {
        Arc::new(Slot::new(key, self.settings, self.counters.clone()))
    }
}

/// Hashes with the global engine.
impl crate::Hasher for Engine {
    fn hash(version: Version, key: Key<'_>, input: Input<'_>) -> Hash {
        let Version::V1 = version;
        Self::global().hash(key, input).unwrap_or_else(|fault| panic!("{fault}"))
    }
}

/// Each value under these locks is replaced whole, so a panic cannot leave one half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
