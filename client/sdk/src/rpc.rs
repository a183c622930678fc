//! JSON-RPC with a time limit, and its failures as this library's errors.

use crate::error::{Error, NodeError, Rejection, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;
pub use subxt::rpcs::methods::legacy::Bytes;
use subxt::{
    SubstrateConfig,
    config::RpcConfigFor,
    error::{BackendError, RpcError},
    rpcs::{self, LegacyRpcMethods, RpcClient, UserError, client::RpcParams},
    utils::H256,
};

// From `sc-rpc-api`'s `author::error`.
const INVALID_TRANSACTION: i32 = 1010;
const PRIORITY_TOO_LOW: i32 = 1014;
const POOL_FULL: i32 = 1016;

// The node has no codes for these, so a test compares each with the SDK's words.
const STALE: &str = "outdated";
const CANNOT_PAY: &str = "Inability to pay";
pub const EXHAUSTS_RESOURCES: &str = "would exhaust the block limits";
/// The end-to-end test of a pruned block fails if this changes.
const STATE_PRUNED: &str = "State already discarded";

const MAX_CAUSE_LEN: usize = 500;

type RawBlock = rpcs::methods::legacy::Block<RpcConfigFor<SubstrateConfig>>;

#[derive(Clone)]
pub struct Rpc {
    pub client: RpcClient,
    pub methods: LegacyRpcMethods<RpcConfigFor<SubstrateConfig>>,
    pub timeout: Duration,
}

impl Rpc {
    pub fn new(client: RpcClient, timeout: Duration) -> Self {
        Self { methods: LegacyRpcMethods::new(client.clone()), client, timeout }
    }

    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        within(self.timeout, work).await
    }

    /// Waits for the answer to one of [`Self::methods`].
    pub async fn answer<T>(&self, call: impl Future<Output = Result<T, rpcs::Error>>) -> Result<T> {
        self.in_time(call).await?.map_err(from_rpc)
    }

    /// Calls a method that [`Self::methods`] lacks.
    pub async fn request<T: DeserializeOwned>(&self, method: &str, params: &[Value]) -> Result<T> {
        self.answer(self.client.request(method, encode(params)?)).await
    }

    /// The answer of a method without parameters, or null if the node lacks it or has no answer yet.
    pub async fn optional_request(&self, method: &str) -> Result<Value> {
        match self.request(method, &[]).await {
            Err(Error::Node(NodeError::Failed(_))) => Ok(Value::Null),
            answer => answer,
        }
    }

    /// A block's header and extrinsics, which a node keeps long after its state. `None` if it lacks the block.
    pub async fn block(&self, hash: H256) -> Result<Option<RawBlock>> {
        let details = self.answer(self.methods.chain_get_block(Some(hash))).await?;
        Ok(details.map(|details| details.block))
    }
}

pub async fn within<T>(timeout: Duration, work: impl Future<Output = T>) -> Result<T> {
    let result = tokio::time::timeout(timeout, work).await;
    result.map_err(|_| NodeError::Timeout(timeout).into())
}

fn encode(values: &[Value]) -> Result<RpcParams> {
    let mut params = RpcParams::new();
    for value in values {
        params.push(value).map_err(Error::unexpected)?;
    }
    Ok(params)
}

pub fn from_backend(error: BackendError) -> Error {
    match error {
        BackendError::Rpc(RpcError::ClientError(error)) => from_rpc(error),
        other => Error::unexpected(other),
    }
}

pub fn from_rpc(error: rpcs::Error) -> Error {
    match error {
        rpcs::Error::User(reply) => from_reply(&reply),
        other => NodeError::Disconnected(other.to_string()).into(),
    }
}

/// A node gives one number to every kind of invalid transaction, and none to pruned state.
fn from_reply(reply: &UserError) -> Error {
    let detail = reply.data.as_ref().map_or("", |data| data.get().trim_matches('"'));
    let cause = format!("{} {detail}", reply.message);
    let cause = cause.trim_end().escape_debug().take(MAX_CAUSE_LEN).collect::<String>();
    match reply.code {
        POOL_FULL => NodeError::PoolFull.into(),
        PRIORITY_TOO_LOW => Rejection::NonceTaken.into(),
        INVALID_TRANSACTION if detail.contains(STALE) => Rejection::NonceTaken.into(),
        INVALID_TRANSACTION if detail.contains(CANNOT_PAY) => Rejection::CannotPayFee.into(),
        INVALID_TRANSACTION => Rejection::Invalid(cause).into(),
        _ if cause.contains(STATE_PRUNED) => NodeError::StatePruned.into(),
        _ => NodeError::Failed(cause).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sp_runtime::transaction_validity::InvalidTransaction;

    fn error_for(cause: InvalidTransaction) -> Error {
        let data = serde_json::value::to_raw_value(<&str>::from(cause)).ok();
        from_reply(&UserError { code: INVALID_TRANSACTION, message: "Invalid".into(), data })
    }

    #[test]
    fn the_sdks_words_for_an_invalid_extrinsic_are_recognised() {
        assert_eq!(error_for(InvalidTransaction::Stale), Rejection::NonceTaken.into());
        assert_eq!(error_for(InvalidTransaction::Payment), Rejection::CannotPayFee.into());
        assert!(error_for(InvalidTransaction::ExhaustsResources).is_too_large());
        assert!(!error_for(InvalidTransaction::BadProof).is_too_large());
    }
}
