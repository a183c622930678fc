//! A block import that keeps the RandomX caches of a chain's active keys, and its resident key's dataset.
//!
//! Keys are pinned as part of importing a block, not on a notification afterwards. Otherwise a syncing
//! node could reach a key's proofs before its pin, and build a cache anew for each of them.
//!
//! Wrap the block import that both the import queue and the author use, and call
//! [`PinningImport::prepare_to_build_on`] before each proposal:
//!
//! ```
//! use assay_pinning::PinningImport;
//! use pallet_randomx::RandomXApi;
//! use sc_consensus::BlockImport;
//! use sp_api::ProvideRuntimeApi;
//! use sp_blockchain::HeaderBackend;
//! use std::{io, sync::Arc};
//!
//! fn with_pinning<Block, Client>(
//!     import: impl BlockImport<Block> + Send + Sync,
//!     client: Arc<Client>,
//! ) -> io::Result<impl BlockImport<Block>>
//! where
//!     Block: sp_runtime::traits::Block,
//!     Client: HeaderBackend<Block> + ProvideRuntimeApi<Block, Api: RandomXApi<Block>>,
//! {
//!     PinningImport::new(import, client)
//! }
//! ```

use assay_randomx::{Key, engine::Engine};
use pallet_randomx::RandomXApi;
use sc_consensus::{BlockCheckParams, BlockImport, BlockImportParams, ImportResult};
use sp_api::{ApiError, ApiExt, ProvideRuntimeApi};
use sp_blockchain::HeaderBackend;
use sp_runtime::traits::{Block as BlockT, Header};
use std::{
    io,
    marker::PhantomData,
    sync::{
        Arc,
        mpsc::{self, SyncSender},
    },
    thread,
};

/// Pins the keys that a block may use before `Inner` imports it, and the best block's afterwards.
pub struct PinningImport<Block, Client, Inner> {
    inner: Inner,
    client: Arc<Client>,
    wake_builder: SyncSender<()>,
    /// Authoring and syncing both import, and no import may lose its keys halfway.
    turn: Arc<futures::lock::Mutex<()>>,
    block: PhantomData<Block>,
}

// Deriving this would ask for a client that is `Clone`.
impl<Block, Client, Inner: Clone> Clone for PinningImport<Block, Client, Inner> {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            client: self.client.clone(),
            wake_builder: self.wake_builder.clone(),
            turn: self.turn.clone(),
            block: PhantomData,
        }
    }
}

impl<Block, Client, Inner> PinningImport<Block, Client, Inner>
where
    Block: BlockT,
    Client: HeaderBackend<Block> + ProvideRuntimeApi<Block, Api: RandomXApi<Block>>,
{
    /// Pins the best block's keys, and starts the thread that builds their caches.
    pub fn new(inner: Inner, client: Arc<Client>) -> io::Result<Self> {
        let (wake_builder, wake_ups) = mpsc::sync_channel(1);
        // A plain thread, which shutting down does not wait for: a dataset can take half a minute.
        thread::Builder::new().name("randomx-builder".into()).spawn(move || {
            for fault in wake_ups.iter().filter_map(|()| Engine::global().prepare().err()) {
                log::warn!(target: "randomx", "Cannot prepare the active keys: {fault}");
            }
        })?;
        let import = Self { inner, client, wake_builder, turn: Arc::default(), block: PhantomData };
        import.pin_keys_of(&[import.client.info().best_hash]);
        Ok(import)
    }

    /// Pins the keys for a block that is about to be made. Finality alone can have changed the best one.
    pub async fn prepare_to_build_on(&self, parent: Block::Hash) {
        let _turn = self.turn.lock().await;
        self.pin_keys_of(&[parent, self.client.info().best_hash]);
    }

    /// Pins the keys of all `blocks`, those of the last counting as the newest. Only its resident key counts.
    fn pin_keys_of(&self, blocks: &[Block::Hash]) {
        // A block that came by warp sync has no state to ask, and is not executed either.
        if let Err(error) = self.try_pin_keys_of(blocks) {
            log::debug!(target: "randomx", "Keeping the pinned keys: {error}");
        }
    }

    fn try_pin_keys_of(&self, blocks: &[Block::Hash]) -> Result<(), ApiError> {
        let mut keys: Vec<Vec<u8>> = Vec::new();
        let mut resident = None;
        for &block in blocks {
            let api = self.client.runtime_api();
            let active = api.active_keys(block)?;
            keys.retain(|key| !active.contains(key));
            keys.extend(active);
            let can_ask =
                api.has_api_with::<dyn RandomXApi<Block>, _>(block, |version| version >= 2)?;
            resident = if can_ask { api.resident_key(block)? } else { None };
        }
        let keys: Vec<_> = keys.iter().filter_map(|key| Key::new(key).ok()).collect();
        let resident = resident.as_deref().and_then(|key| Key::new(key).ok());
        let has_new_keys = Engine::global().pin(&keys);
        if Engine::global().set_resident(resident) || has_new_keys {
            // If the channel is full, the builder is about to look anyway.
            let _ = self.wake_builder.try_send(());
        }
        Ok(())
    }
}

#[async_trait::async_trait]
impl<Block, Client, Inner> BlockImport<Block> for PinningImport<Block, Client, Inner>
where
    Block: BlockT,
    Client: HeaderBackend<Block> + ProvideRuntimeApi<Block, Api: RandomXApi<Block>>,
    Inner: BlockImport<Block> + Send + Sync,
{
    type Error = Inner::Error;

    async fn check_block(
        &self,
        block: BlockCheckParams<Block>,
    ) -> Result<ImportResult, Self::Error> {
        self.inner.check_block(block).await
    }

    async fn import_block(
        &self,
        block: BlockImportParams<Block>,
    ) -> Result<ImportResult, Self::Error> {
        let _turn = self.turn.lock().await;
        let parent = *block.header.parent_hash();
        let best = self.client.info().best_hash;
        if parent == best {
            self.pin_keys_of(&[best]);
        } else {
            self.pin_keys_of(&[parent, best]);
        }
        let result = self.inner.import_block(block).await;
        let new_best = self.client.info().best_hash;
        if new_best != best {
            self.pin_keys_of(&[new_best]);
        }
        result
    }
}
