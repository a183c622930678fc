//! Keeps the caches of the chain's active keys.
//!
//! Keys are pinned as part of importing a block, not on a notification afterwards. Otherwise a syncing
//! node could reach a key's proofs before its pin, and build a cache anew for each of them.

use crate::service::Client;
use assay_randomx::{Key, engine::Engine};
use assay_runtime::OpaqueBlock;
use pallet_randomx::RandomXApi;
use sc_consensus::{BlockCheckParams, BlockImport, BlockImportParams, ImportResult};
use sp_api::ProvideRuntimeApi;
use sp_blockchain::HeaderBackend;
use sp_core::H256;
use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, SyncSender},
    },
    thread,
};

/// Pins the keys that a block may use before `Inner` imports it, and the best block's afterwards.
#[derive(Clone)]
pub struct PinningImport<Inner> {
    inner: Inner,
    client: Arc<Client>,
    wake_builder: SyncSender<()>,
    /// Authoring and syncing both import, and no import may lose its keys halfway.
    turn: Arc<futures::lock::Mutex<()>>,
}

impl<Inner> PinningImport<Inner> {
    /// Pins the best block's keys, and starts the thread that builds their caches.
    pub fn new(inner: Inner, client: Arc<Client>) -> io::Result<Self> {
        let (wake_builder, wake_ups) = mpsc::sync_channel(1);
        // A plain thread, which shutting down does not wait for: a dataset takes half a minute.
        thread::Builder::new().name("randomx-builder".into()).spawn(move || {
            for fault in wake_ups.iter().filter_map(|()| Engine::global().prepare().err()) {
                log::warn!(target: "randomx", "Cannot prepare the active keys: {fault}");
            }
        })?;
        let import = Self { inner, client, wake_builder, turn: Arc::default() };
        import.pin_keys_of(&[import.client.info().best_hash]);
        Ok(import)
    }

    /// Pins the keys for a block that is about to be made. Finality alone can have changed the best one.
    pub async fn prepare_to_build_on(&self, parent: H256) {
        let _turn = self.turn.lock().await;
        self.pin_keys_of(&[parent, self.client.info().best_hash]);
    }

    /// Pins the keys of all `blocks`, those of the last counting as the newest.
    fn pin_keys_of(&self, blocks: &[H256]) {
        let mut keys: Vec<Vec<u8>> = Vec::new();
        for block in blocks {
            match self.client.runtime_api().active_keys(*block) {
                Ok(active) => {
                    keys.retain(|key| !active.contains(key));
                    keys.extend(active);
                }
                // A block that came by warp sync has no state to ask, and is not executed either.
                Err(error) => {
                    return log::debug!(target: "randomx", "Keeping the pinned keys: {error}");
                }
            }
        }
        let keys: Vec<_> = keys.iter().filter_map(|key| Key::new(key).ok()).collect();
        if Engine::global().pin(&keys) {
            // If the channel is full, the builder is about to look anyway.
            let _ = self.wake_builder.try_send(());
        }
    }
}

#[async_trait::async_trait]
impl<Inner: BlockImport<OpaqueBlock> + Send + Sync> BlockImport<OpaqueBlock>
    for PinningImport<Inner>
{
    type Error = Inner::Error;

    async fn check_block(
        &self,
        block: BlockCheckParams<OpaqueBlock>,
    ) -> Result<ImportResult, Self::Error> {
        self.inner.check_block(block).await
    }

    async fn import_block(
        &self,
        block: BlockImportParams<OpaqueBlock>,
    ) -> Result<ImportResult, Self::Error> {
        let _turn = self.turn.lock().await;
        let (parent, best) = (block.header.parent_hash, self.client.info().best_hash);
        self.pin_keys_of(&[parent, best][usize::from(parent == best)..]);
        let result = self.inner.import_block(block).await;
        let new_best = self.client.info().best_hash;
        if new_best != best {
            self.pin_keys_of(&[new_best]);
        }
        result
    }
}
