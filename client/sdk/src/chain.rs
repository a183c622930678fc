//! A connection to a node.

use crate::{
    error::{Error, NodeError, Result},
    generated::Balance,
    layout,
    rpc::{Rpc, from_backend},
    state::State,
    token::Token,
};
use serde_json::Value;
use std::{
    future::ready,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};
use subxt::{
    OnlineClient, OnlineClientAtBlock, SubstrateConfig,
    backend::LegacyBackend,
    error::{OnlineClientAtBlockError, OnlineClientError},
    utils::H256,
};

/// The most keys that a node lists at a time.
pub(crate) const KEYS_PER_REQUEST: u32 = 1000;
/// How often a node may prune its newest block before that has been read.
const MAX_READS: usize = 16;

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
    token: Option<Token>,
    /// The version of the last runtime whose types were checked, plus one.
    checked: Arc<AtomicU64>,
}

impl Chain {
    pub(crate) async fn new(rpc: Rpc, wait: Wait) -> Result<Self> {
        let backend = LegacyBackend::builder().storage_page_size(KEYS_PER_REQUEST);
        let backend = Arc::new(backend.build(rpc.client.clone()));
        let client = OnlineClient::from_backend_with_config(SubstrateConfig::new(), backend);
        let client = rpc.in_time(client).await?;
        let client = client.map_err(|error| match error {
            OnlineClientError::CannotGetGenesisHash(cause) => from_backend(cause),
            other => Error::unexpected(other),
        })?;
        let token = Token::from_properties(&rpc.optional_request("system_properties").await?);
        Ok(Self { rpc, wait, client, token, checked: Arc::default() })
    }

    /// The chain's token, if its specification names one.
    pub fn token(&self) -> Option<&Token> {
        self.token.as_ref()
    }

    /// `amount` for people: see [`Token::show`].
    pub fn show(&self, amount: Balance) -> String {
        Token::show(self.token(), amount)
    }

    /// The hash of block 0.
    pub fn genesis_hash(&self) -> H256 {
        self.client.genesis_hash()
    }

    /// The hash of the newest block that counts.
    pub async fn latest_hash(&self) -> Result<H256> {
        self.newest_hash(self.wait).await
    }

    async fn newest_hash(&self, wait: Wait) -> Result<H256> {
        match wait {
            Wait::InBlock => self.best_hash().await,
            Wait::Finalized => self.finalized_hash().await,
        }
    }

    pub(crate) async fn best_hash(&self) -> Result<H256> {
        let hash = self.rpc.answer(self.rpc.methods.chain_get_block_hash(None)).await?;
        hash.ok_or_else(|| Error::unexpected("the node has no best block"))
    }

    pub(crate) async fn finalized_hash(&self) -> Result<H256> {
        self.rpc.answer(self.rpc.methods.chain_get_finalized_head()).await
    }

    /// The hash of the best chain's block of `number`.
    pub async fn block_hash(&self, number: u64) -> Result<H256> {
        let hash = self.rpc.methods.chain_get_block_hash(Some(number.into()));
        self.rpc.answer(hash).await?.ok_or(Error::UnknownBlockNumber(number))
    }

    pub(crate) async fn number_of(&self, block: H256) -> Result<u64> {
        let header = self.rpc.answer(self.rpc.methods.chain_get_header(Some(block))).await?;
        Ok(header.ok_or(Error::UnknownBlockHash(block))?.number)
    }

    pub(crate) async fn is_on_best_chain(&self, block: H256) -> Result<bool> {
        match self.best_hash_at_height_of(block).await {
            Err(Error::UnknownBlockHash(_) | Error::UnknownBlockNumber(_)) => Ok(false),
            best => Ok(best? == block),
        }
    }

    async fn best_hash_at_height_of(&self, block: H256) -> Result<H256> {
        let number = self.number_of(block).await?;
        self.block_hash(number).await
    }

    /// Whether the best block or its parent has another runtime than `version`, so that the pool may have too.
    pub(crate) async fn is_upgrading(&self, version: u32) -> bool {
        let Ok(best) = self.best().await else { return false };
        let parent = self.at_number(best.number().saturating_sub(1)).await;
        parent.into_iter().chain([best]).any(|state| state.runtime_version() != version)
    }

    /// Whether the node says that this is a live chain, and not one for development or testing.
    pub async fn is_live(&self) -> Result<bool> {
        // The typed method fails on a custom type, which is an object.
        let chain_type: Value = self.rpc.request("system_chainType", &[]).await?;
        Ok(chain_type == "Live")
    }

    /// The state after the newest block that counts.
    pub async fn latest(&self) -> Result<State> {
        self.read(self.wait, |state| ready(Ok(state))).await
    }

    /// The state after the best block, whether or not that counts.
    pub(crate) async fn best(&self) -> Result<State> {
        self.read(Wait::InBlock, |state| ready(Ok(state))).await
    }

    /// Runs `read` on the newest state, and on a newer one if the node has pruned that meanwhile.
    pub(crate) async fn read<T, F>(&self, wait: Wait, read: impl Fn(State) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        for _ in 0..MAX_READS {
            let hash = self.newest_hash(wait).await?;
            let result = match self.at_hash(hash).await {
                Ok(state) => read(state).await,
                Err(error) => Err(error),
            };
            match result {
                Err(Error::Node(NodeError::StatePruned)) => {}
                result => return result,
            }
        }
        Err(NodeError::StatePruned.into())
    }

    /// The state after the block of `number`.
    pub async fn at_number(&self, number: u64) -> Result<State> {
        self.at_hash(self.block_hash(number).await?).await
    }

    /// The state after the block of `hash`.
    pub async fn at_hash(&self, hash: H256) -> Result<State> {
        let block = self.block_at(hash).await?;
        let version = u64::from(block.spec_version()) + 1;
        if self.checked.load(Ordering::Relaxed) != version {
            layout::check(block.metadata_ref())?;
            self.checked.store(version, Ordering::Relaxed);
        }
        Ok(State { rpc: self.rpc.clone(), block, genesis_hash: self.genesis_hash() })
    }

    async fn block_at(&self, hash: H256) -> Result<OnlineClientAtBlock<SubstrateConfig>> {
        use OnlineClientAtBlockError::*;
        let block = self.rpc.in_time(self.client.at_block(hash)).await?;
        block.map_err(|error| match error {
            BlockHeaderNotFound { .. } => Error::UnknownBlockHash(hash),
            CannotGetBlockHeader { reason, .. } | CannotGetSpecVersion { reason, .. } => {
                from_backend(reason)
            }
            other => Error::unexpected(other),
        })
    }
}
