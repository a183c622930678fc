//! A connection to a node.

pub mod calls;
mod import;
mod jobs;
mod outcome;
mod rpc;
mod sender;
mod tries;

use crate::{Error, Result};
use codec::{Decode, Encode};
pub use import::ImportPlan;
pub use jobs::Job;
pub use outcome::{Outcome, Receipt};
use rpc::{Bytes, Rpc, unexpected};
pub use sender::Sender;
use serde_json::json;
use std::{sync::Arc, time::Duration};
use subxt::{
    OnlineClient, OnlineClientAtBlock, SubstrateConfig, backend::LegacyBackend, utils::H256,
};
pub use tries::{Status, TrieId, TrieRecord};

/// How settled a block must be to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// It is the best block, or leads to it.
    InBlock,
    /// It is final.
    Finalized,
}

/// A node, and the chain that it follows.
pub struct Chain {
    rpc: Rpc,
    client: OnlineClient<SubstrateConfig>,
    wait: Wait,
}

impl Chain {
    /// Connects. `timeout` limits this, each later request, and each wait for a block.
    pub async fn connect(url: &str, wait: Wait, timeout: Duration) -> Result<Self> {
        let rpc = Rpc::connect(url, timeout).await?;
        let backend = Arc::new(LegacyBackend::builder().build(rpc.client()));
        let client = rpc.in_time(OnlineClient::from_backend(backend)).await?.map_err(unexpected)?;
        Ok(Self { rpc, client, wait })
    }

    /// The state after the newest block that counts.
    pub async fn latest(&self) -> Result<State<'_>> {
        let method = if self.wait == Wait::Finalized {
            "chain_getFinalizedHead"
        } else {
            "chain_getBlockHash"
        };
        Ok(self.state(self.rpc.request(method, &[]).await?))
    }

    /// The state after the block of `number`.
    pub async fn at_number(&self, number: u64) -> Result<State<'_>> {
        let hash: Option<H256> = self.rpc.request("chain_getBlockHash", &[json!(number)]).await?;
        let unknown =
            || Error::usage("UnknownBlock", format!("the chain has no block {number} yet"));
        Ok(self.state(hash.ok_or_else(unknown)?))
    }

    /// The state after the block of `hash`.
    pub async fn at_hash(&self, hash: [u8; 32]) -> Result<State<'_>> {
        let header: Option<serde_json::Value> =
            self.rpc.request("chain_getHeader", &[json!(H256(hash))]).await?;
        header.ok_or(Error::usage("UnknownBlock", "the node knows no block of that hash"))?;
        Ok(self.state(H256(hash)))
    }

    fn state(&self, hash: H256) -> State<'_> {
        State { chain: self, hash }
    }
}

/// The chain's state after one block.
#[derive(Clone, Copy)]
pub struct State<'a> {
    chain: &'a Chain,
    hash: H256,
}

impl State<'_> {
    /// The active RandomX keys, oldest first.
    pub async fn randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        self.ask("RandomXApi_active_keys", ()).await
    }

    /// Those of the active RandomX keys that take no new jobs.
    pub async fn retired_randomx_keys(&self) -> Result<Vec<Vec<u8>>> {
        Ok(self.storage(storage_prefix("RandomX", "Retired")).await?.unwrap_or_default())
    }

    /// What `account` has that is not held.
    async fn free_balance(&self, account: [u8; 32]) -> Result<u128> {
        type AccountInfo = ([u32; 4], u128);
        let key = [storage_prefix("System", "Account"), blake2_128_concat(account)].concat();
        Ok(self.storage::<AccountInfo>(key).await?.map_or(0, |(_counters, free)| free))
    }

    /// Calls a runtime API.
    async fn ask<T: Decode>(&self, method: &str, arguments: impl Encode) -> Result<T> {
        let params = [json!(method), json!(Bytes(arguments.encode())), json!(self.hash)];
        decode(&self.chain.rpc.request::<Bytes>("state_call", &params).await?.0)
    }

    async fn raw_storage(&self, key: Vec<u8>) -> Result<Option<Bytes>> {
        self.chain.rpc.request("state_getStorage", &[json!(Bytes(key)), json!(self.hash)]).await
    }

    async fn storage<T: Decode>(&self, key: Vec<u8>) -> Result<Option<T>> {
        self.raw_storage(key).await?.map(|value| decode(&value.0)).transpose()
    }

    async fn constant<T: Decode>(&self, pallet: &str, name: &str) -> Result<T> {
        let metadata = self.view().await?.metadata();
        let constant =
            metadata.pallet_by_name(pallet).and_then(|pallet| pallet.constant_by_name(name));
        decode(constant.ok_or_else(|| unexpected(format!("it has no {pallet}.{name}")))?.value())
    }

    /// The block as subxt sees it, with the metadata of its runtime.
    async fn view(&self) -> Result<OnlineClientAtBlock<SubstrateConfig>> {
        self.chain.rpc.in_time(self.chain.client.at_block(self.hash)).await?.map_err(unexpected)
    }
}

/// Decodes the start of `bytes`, so that fields which a later runtime appends do no harm.
fn decode<T: Decode>(mut bytes: &[u8]) -> Result<T> {
    T::decode(&mut bytes).map_err(unexpected)
}

fn storage_prefix(pallet: &str, item: &str) -> Vec<u8> {
    [pallet, item].map(|name| sp_crypto_hashing::twox_128(name.as_bytes())).concat()
}

fn twox_64_concat(key: impl Encode) -> Vec<u8> {
    key.using_encoded(|key| [&sp_crypto_hashing::twox_64(key), key].concat())
}

fn blake2_128_concat(key: impl Encode) -> Vec<u8> {
    key.using_encoded(|key| [&sp_crypto_hashing::blake2_128(key), key].concat())
}
