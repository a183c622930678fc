//! JSON-RPC with a time limit, and its failures in users' terms.

use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{fmt::Display, time::Duration};
pub use subxt::rpcs::methods::legacy::Bytes;
use subxt::rpcs::{
    self, RpcClient,
    client::{RpcParams, RpcSubscription},
};

pub struct Rpc {
    client: RpcClient,
    timeout: Duration,
}

impl Rpc {
    pub async fn connect(url: &str, timeout: Duration) -> Result<Self> {
        if !url.starts_with("ws://") && !url.starts_with("wss://") {
            return Err(Error::usage(
                "InvalidUrl",
                format!("{url:?} does not start with ws:// or wss://"),
            ));
        }
        let client =
            within(timeout, RpcClient::from_insecure_url(url)).await?.map_err(|error| {
                let cause = format!("cannot reach a node at {url:?} ({error})");
                Error::local("NodeUnreachable", cause).advising("start one with `assay-node --dev`")
            })?;
        Ok(Self { client, timeout })
    }

    pub fn client(&self) -> RpcClient {
        self.client.clone()
    }

    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        within(self.timeout, work).await
    }

    pub async fn request<T: DeserializeOwned>(&self, method: &str, params: &[Value]) -> Result<T> {
        self.in_time(self.client.request(method, encode(params)?)).await?.map_err(explain)
    }

    pub async fn subscribe<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &[Value],
        unsubscribe: &str,
    ) -> Result<RpcSubscription<T>> {
        self.in_time(self.client.subscribe(method, encode(params)?, unsubscribe))
            .await?
            .map_err(explain)
    }
}

async fn within<T>(timeout: Duration, work: impl Future<Output = T>) -> Result<T> {
    tokio::time::timeout(timeout, work)
        .await
        .map_err(|_| Error::local("Timeout", format!("no result from the node within {timeout:?}")))
}

fn encode(values: &[Value]) -> Result<RpcParams> {
    let mut params = RpcParams::new();
    values.iter().try_for_each(|value| params.push(value)).map_err(unexpected)?;
    Ok(params)
}

pub fn explain(error: rpcs::Error) -> Error {
    const INVALID_TRANSACTION: i32 = 1010;
    const PRIORITY_TOO_LOW: i32 = 1014;
    const POOL_FULL: i32 = 1016;
    let rpcs::Error::User(reply) = error else {
        return Error::local(
            "NodeUnreachable",
            format!("the connection to the node failed ({error})"),
        );
    };
    let detail = reply.data.as_ref().map_or("", |data| data.get().trim_matches('"'));
    let cause = format!("{} {detail}", reply.message).trim_end().escape_debug().to_string();
    match reply.code {
        POOL_FULL => Error::local("PoolFull", "the node's pool is full"),
        PRIORITY_TOO_LOW => Error::refused("NonceTaken", cause),
        INVALID_TRANSACTION if detail.contains("outdated") => Error::refused("NonceTaken", cause),
        INVALID_TRANSACTION if detail.contains("Inability to pay") => {
            Error::refused("CannotPayFee", "the signer cannot pay the transaction's fee")
        }
        INVALID_TRANSACTION => Error::refused("InvalidTransaction", cause),
        _ if cause.contains("State already discarded") => {
            Error::local("StatePruned", "the node has pruned that block's state")
                .advising("ask one that runs with --state-pruning archive")
        }
        _ => Error::local("NodeError", format!("the node answered: {cause}")),
    }
}

pub fn unexpected(cause: impl Display) -> Error {
    Error::local("NodeError", format!("the node's answer is not what this client expects: {cause}"))
}
