//! Where a node is, and connecting to it.

use crate::{
    chain::{Chain, Wait},
    error::{Error, NodeError, Result},
    rpc::{Rpc, within},
    stop::Stop,
};
use std::{
    net::IpAddr,
    time::{Duration, Instant},
};
use subxt::{ext::jsonrpsee::ws_client::WsClientBuilder, rpcs::RpcClient};
use url::Url;

const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// The most bytes in a request or a reply. A full block is 10 MiB as hex, and its events can be more.
const MAX_MESSAGE_LEN: u32 = 64 << 20;
/// The transport has time limits of its own, which must not come before [`Endpoint::with_timeout`].
const TRANSPORT_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

/// A node to connect to, any number of times.
#[derive(Clone)]
pub struct Endpoint {
    transport: Transport,
    wait: Wait,
    timeout: Duration,
}

#[derive(Clone)]
enum Transport {
    WebSocket(Url),
    Custom(RpcClient),
}

impl Endpoint {
    /// The node at a `ws://` or `wss://` URL.
    pub fn new(url: &str) -> Result<Self> {
        let url = Url::parse(url).map_err(|_| Error::InvalidUrl)?;
        let is_local = url.host_str().is_some_and(is_loopback);
        match url.scheme() {
            "ws" if url.password().is_some() && !is_local => Err(Error::LoginInClear),
            "ws" | "wss" => Ok(Self::with_transport(Transport::WebSocket(url))),
            _ => Err(Error::InvalidUrl),
        }
    }

    /// The node behind a client of the caller's own.
    pub fn over(client: RpcClient) -> Self {
        Self::with_transport(Transport::Custom(client))
    }

    fn with_transport(transport: Transport) -> Self {
        Self { transport, wait: Wait::InBlock, timeout: Duration::from_secs(120) }
    }

    /// Sets how settled a block must be, for sending and for reading. It starts as [`Wait::InBlock`].
    pub fn with_wait(self, wait: Wait) -> Self {
        Self { wait, ..self }
    }

    /// Sets the limit on connecting, on each request and on each wait for a block. It starts as two minutes.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Connects.
    pub async fn connect(&self) -> Result<Chain> {
        let client = match &self.transport {
            Transport::Custom(client) => client.clone(),
            Transport::WebSocket(url) => within(self.timeout, open(url)).await??,
        };
        Chain::new(Rpc::new(client, self.timeout), self.wait).await
    }

    /// Tries to connect for as long as the timeout, or once more after `stop`.
    pub async fn reconnect(&self, stop: &Stop) -> Result<Chain> {
        let started = Instant::now();
        loop {
            let is_last_try = stop.is_requested() || started.elapsed() > self.timeout;
            tokio::time::sleep(RETRY_PAUSE).await;
            let result = self.connect().await;
            if result.is_ok() || is_last_try {
                return result;
            }
        }
    }
}

/// Whether the host of a URL is this machine, so that no network sees what is sent there.
pub fn is_loopback(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}

async fn open(url: &Url) -> Result<RpcClient, NodeError> {
    let builder = WsClientBuilder::new()
        .max_request_size(MAX_MESSAGE_LEN)
        .max_response_size(MAX_MESSAGE_LEN)
        .request_timeout(TRANSPORT_TIMEOUT);
    let origin = url.origin().ascii_serialization();
    let unreachable = |cause| NodeError::Unreachable { url: origin, cause };
    builder.build(url).await.map(RpcClient::new).map_err(|error| unreachable(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_goes_only_over_tls_or_to_loopback() {
        for url in [
            "wss://a:b@node.example",
            "ws://a:b@127.0.0.1:1",
            "ws://a:b@[::1]",
            "ws://a:b@[::ffff:127.0.0.1]",
            "ws://node.example",
        ] {
            assert!(Endpoint::new(url).is_ok(), "{url}");
        }
        assert_eq!(Endpoint::new("ws://a:b@node.example").err(), Some(Error::LoginInClear));
    }
}
