//! A connection to a node.

use crate::{
    error::{Error, Result},
    layout,
    rpc::{Rpc, from_backend},
    state::State,
};
use serde_json::{Value, json};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};
use subxt::{
    OnlineClient, SubstrateConfig,
    backend::LegacyBackend,
    error::{OnlineClientAtBlockError, OnlineClientError},
    utils::H256,
};

/// How settled a block must be to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// It is the best block, or leads to it.
    InBlock,
    /// It is final.
    Finalized,
}

/// A node, and the chain that it follows. Its clones share one connection.
#[derive(Clone)]
pub struct Chain {
    pub(crate) rpc: Rpc,
    pub(crate) wait: Wait,
    client: OnlineClient<SubstrateConfig>,
    /// The version of the last runtime whose types were checked, plus one.
    checked: Arc<AtomicU64>,
}

impl Chain {
    pub(crate) async fn new(rpc: Rpc, wait: Wait) -> Result<Self> {
        let backend = Arc::new(LegacyBackend::builder().build(rpc.client.clone()));
        let client = rpc.in_time(OnlineClient::from_backend(backend)).await?;
        let client = client.map_err(|error| match error {
            OnlineClientError::CannotGetGenesisHash(cause) => from_backend(cause),
            other => Error::unexpected(other),
        })?;
        Ok(Self { rpc, wait, client, checked: Arc::default() })
    }

    /// The hash of block 0.
    pub fn genesis_hash(&self) -> H256 {
        self.client.genesis_hash()
    }

    /// The hash of the newest block that counts.
    pub async fn latest_hash(&self) -> Result<H256> {
        match self.wait {
            Wait::InBlock => self.rpc.request("chain_getBlockHash", &[]).await,
            Wait::Finalized => self.finalized_hash().await,
        }
    }

    pub(crate) async fn finalized_hash(&self) -> Result<H256> {
        self.rpc.request("chain_getFinalizedHead", &[]).await
    }

    /// The hash of the best chain's block of `number`.
    pub async fn block_hash(&self, number: u64) -> Result<H256> {
        let hash: Option<H256> = self.rpc.request("chain_getBlockHash", &[json!(number)]).await?;
        hash.ok_or(Error::UnknownBlockNumber(number))
    }

    /// Whether the node says that this is a live chain, and not one for development or testing.
    pub async fn is_live(&self) -> Result<bool> {
        let chain_type: Value = self.rpc.request("system_chainType", &[]).await?;
        Ok(chain_type == "Live")
    }

    /// The state after the newest block that counts.
    pub async fn latest(&self) -> Result<State> {
        self.at_hash(self.latest_hash().await?).await
    }

    /// The state after the block of `number`.
    pub async fn at_number(&self, number: u64) -> Result<State> {
        self.at_hash(self.block_hash(number).await?).await
    }

    /// The state after the block of `hash`.
    pub async fn at_hash(&self, hash: H256) -> Result<State> {
        use OnlineClientAtBlockError::*;
        let block = self.rpc.in_time(self.client.at_block(hash)).await?;
        let block = block.map_err(|error| match error {
            BlockHeaderNotFound { .. } => Error::UnknownBlockHash(hash),
            CannotGetBlockHeader { reason, .. } | CannotGetSpecVersion { reason, .. } => {
                from_backend(reason)
            }
            other => Error::unexpected(other),
        })?;
        let version = u64::from(block.spec_version()) + 1;
        if self.checked.load(Ordering::Relaxed) != version {
            layout::check(block.metadata_ref())?;
            self.checked.store(version, Ordering::Relaxed);
        }
        Ok(State { rpc: self.rpc.clone(), block, genesis_hash: self.genesis_hash() })
    }
}
