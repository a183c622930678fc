//! How hashes are computed. No setting changes a hash.

use super::{Fault, library};
use crate::Version;
use assay_randomx_engine::Options;
use std::{num::NonZeroUsize, thread};

/// The threads on which a node without the dataset keeps up with a resident key.
const DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// How hashes are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Compile programs to machine code, which is about ten times as fast as interpreting them.
    pub jit: bool,
    /// Ask for transparent huge pages.
    pub huge_pages: bool,
    /// Keep a dataset: for the resident key if there is one, and otherwise for the newest pinned key.
    pub dataset: bool,
    /// Whether and when a resident key gets a dataset, even if [`Self::dataset`] is off.
    pub resident_dataset: ResidentDataset,
    /// Compute v1 with the reference library, as is done wherever Assay's compiler cannot run.
    pub library: bool,
    /// The most threads for one batch, the caller's among them.
    pub threads: NonZeroUsize,
}

/// When the resident key's dataset is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResidentDataset {
    /// It is not.
    Never,
    /// In [`Engine::prepare`](super::Engine::prepare).
    WhenPrepared,
    /// By the first hash under the key, which waits for it. This is for benchmarks.
    OnFirstUse,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            jit: true,
            huge_pages: true,
            dataset: false,
            resident_dataset: ResidentDataset::Never,
            library: false,
            threads: all_cores().min(DEFAULT_THREADS),
        }
    }
}

impl Settings {
    /// The defaults, but with the interpreter if this system forbids the JIT compiler.
    pub fn allowed_here() -> Self {
        let jit = library::flags_for(true) != Err(Fault::JitForbidden);
        Self { jit, ..Self::default() }
    }

    /// Whether the reference library computes `version` on this processor, and not Assay's own engine.
    pub fn uses_library(self, version: Version) -> bool {
        version == Version::V1 && (self.library || !self.options().compiles())
    }

    pub(super) fn options(self) -> Options {
        let mut options = Options::default();
        options.jit = self.jit;
        options.huge_pages = self.huge_pages;
        options
    }
}

/// The threads that this process can run at once.
pub fn all_cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}
