//! Caches, datasets and machines, each of Assay's own engine or of the reference library.

use super::{Fault, Settings, library};
use crate::{Hash, Input, Key, Version};
use assay_randomx_engine::{self as own, Hasher, Options};
use std::sync::Arc;

enum Either<Own, Library> {
    /// With the options for its machines.
    Own(Own, Options),
    Library(Arc<Library>),
}

/// The 256 MiB that a key expands to.
pub struct Cache(Either<Arc<own::Cache>, library::Cache>);

impl Cache {
    /// Expands `key` with the engine that `settings` choose for `version`, which takes about half a second.
    pub fn new(key: Key<'_>, settings: Settings, version: Version) -> Result<Self, Fault> {
        Ok(Self(if settings.uses_library(version) {
            Either::Library(Arc::new(library::Cache::new(key, settings.jit, settings.huge_pages)?))
        } else {
            let options = settings.options();
            Either::Own(Arc::new(own::Cache::new(key.bytes(), options)?), options)
        }))
    }
}

/// The 2 GiB that a cache expands to, which make a hash several times as fast.
pub struct Dataset(Either<Arc<own::Dataset>, library::Dataset>);

impl Dataset {
    /// Expands `cache` on `threads` threads. `None` if `is_wanted` turns false meanwhile.
    pub fn new(
        cache: &Cache,
        threads: usize,
        is_wanted: impl Fn() -> bool + Sync,
    ) -> Result<Option<Self>, Fault> {
        let dataset = match &cache.0 {
            Either::Own(cache, options) => own::Dataset::new(cache, threads, is_wanted)?
                .map(|dataset| Either::Own(Arc::new(dataset), *options)),
            Either::Library(cache) => library::Dataset::new(cache, threads, is_wanted)?
                .map(|dataset| Either::Library(Arc::new(dataset))),
        };
        Ok(dataset.map(Self))
    }
}

/// What a [`Machine`] reads.
#[derive(Clone)]
pub enum Memory {
    /// Light mode, which computes each dataset item when it is needed.
    Light(Arc<Cache>),
    /// Fast mode.
    Fast(Arc<Dataset>),
}

/// A virtual machine under one key, with a 2 MiB scratchpad of its own.
pub struct Machine(Kind);

enum Kind {
    Light(Hasher, Arc<own::Cache>),
    Fast(Hasher, Arc<own::Dataset>),
    Library(library::Machine),
}

impl Machine {
    /// Allocates the machine.
    pub fn new(memory: Memory) -> Result<Self, Fault> {
        let of_library = |memory| library::Machine::new(memory).map(Kind::Library);
        Ok(Self(match memory {
            Memory::Light(cache) => match &cache.0 {
                Either::Own(cache, options) => Kind::Light(Hasher::new(*options)?, cache.clone()),
                Either::Library(cache) => of_library(library::Memory::Light(cache.clone()))?,
            },
            Memory::Fast(dataset) => match &dataset.0 {
                Either::Own(dataset, options) => {
                    Kind::Fast(Hasher::new(*options)?, dataset.clone())
                }
                Either::Library(dataset) => of_library(library::Memory::Fast(dataset.clone()))?,
            },
        }))
    }

    /// Hashes each of `inputs`, on this thread. In light mode, several take less time together than apart.
    ///
    /// The caller's rounding mode is restored.
    pub fn hash_batch(
        &mut self,
        version: Version,
        inputs: &[Input<'_>],
    ) -> Result<Vec<Hash>, Fault> {
        let (hasher, memory) = match &mut self.0 {
            Kind::Light(hasher, cache) => (hasher, own::Memory::Light(cache)),
            Kind::Fast(hasher, dataset) => (hasher, own::Memory::Fast(dataset)),
            Kind::Library(machine) if version == Version::V1 => {
                return Ok(inputs.iter().map(|&input| machine.hash(input)).collect());
            }
            Kind::Library(_) => return Err(Fault::WrongVersion),
        };
        let version = match version {
            Version::V1 => own::Version::V1,
            Version::V2 => own::Version::V2,
        };
        let inputs: Vec<_> = inputs.iter().map(|input| input.bytes()).collect();
        Ok(hasher.hash(memory, version, &inputs)?)
    }

    /// Whether it reads a dataset.
    pub fn is_fast(&self) -> bool {
        match &self.0 {
            Kind::Light(..) => false,
            Kind::Fast(..) => true,
            Kind::Library(machine) => machine.is_fast(),
        }
    }
}
