//! The state that one block is made or executed on.

use sp_externalities::Extensions;
use sp_runtime::traits::BlakeTwo256;
use sp_state_machine::{
    OverlayedChanges, StorageProof, TrieBackend, TrieBackendBuilder, TrieBackendStorage,
    backend::AsTrieBackend,
};
use sp_trie::{cache::LocalTrieCache, proof_size_extension::ProofSizeExt, recorder::Recorder};

/// Whether a proof is made of all that a block reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// No, as on a chain of its own.
    Off,
    /// Yes, and the runtime learns its size as it grows, as on a parachain. So it can reclaim weight.
    Reported,
    /// Yes, but the runtime learns nothing, and charges the proof sizes of its benchmarks.
    Unreported,
}

/// A parent's state, and the changes on top of it.
pub struct BlockState<'a, Storage: TrieBackendStorage<BlakeTwo256>> {
    /// The parent's state.
    pub backend: TrieBackend<&'a Storage, BlakeTwo256, &'a LocalTrieCache<BlakeTwo256>>,
    /// What the block has changed so far.
    pub changes: OverlayedChanges<BlakeTwo256>,
    recorder: Recorder<BlakeTwo256>,
    recording: Recording,
}

impl<'a, Storage: TrieBackendStorage<BlakeTwo256>> BlockState<'a, Storage> {
    /// The state at the start of a child of `parent`.
    pub fn new(
        parent: &'a impl AsTrieBackend<BlakeTwo256, TrieBackendStorage = Storage>,
        recording: Recording,
    ) -> Self {
        let recorder = Recorder::default();
        let backend = TrieBackendBuilder::wrap(parent.as_trie_backend())
            .with_optional_recorder((recording != Recording::Off).then(|| recorder.clone()))
            .build();
        Self { backend, changes: OverlayedChanges::default(), recorder, recording }
    }

    /// What an executor must offer the runtime.
    pub fn extensions(&self) -> Extensions {
        let mut extensions = Extensions::new();
        if self.recording == Recording::Reported {
            extensions.register(ProofSizeExt::new(self.recorder.clone()));
        }
        extensions
    }

    /// Runs `work`, and undoes its changes and its part of the proof unless `is_kept` likes its result.
    pub(super) fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
        is_kept: impl FnOnce(&T) -> bool,
    ) -> T {
        const IS_OPEN: &str = "the transaction was started here";
        self.changes.start_transaction();
        self.recorder.start_transaction();
        let result = work(self);
        if is_kept(&result) {
            self.changes.commit_transaction().expect(IS_OPEN);
            self.recorder.commit_transaction().expect(IS_OPEN);
        } else {
            self.changes.rollback_transaction().expect(IS_OPEN);
            self.recorder.rollback_transaction().expect(IS_OPEN);
        }
        result
    }

    pub(super) fn proof(&self) -> StorageProof {
        self.recorder.to_storage_proof()
    }
}
