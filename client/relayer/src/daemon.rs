//! HTTP to another chain's node, with TLS and a login.

use crate::{
    error::{Error, Result},
    login::{Credentials, Login},
};
use http_auth::{PasswordClient, PasswordParams, basic::encode_credentials};
use serde_json::Value;
use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};
use ureq::{
    Agent,
    http::{StatusCode, Uri, header},
    tls::{Certificate, RootCerts, TlsConfig},
};

/// The largest Zcash block is 4 MB as hex.
const MAX_REPLY_LEN: u64 = 32 << 20;
/// A Digest nonce belongs to one connection, and a second challenge can come if that has just been replaced.
const MAX_CHALLENGES: usize = 2;

/// Where a source is, and how to log in. Its clones share one connection.
#[derive(Clone)]
pub struct Daemon {
    url: String,
    agent: Agent,
    login: Option<Login>,
    timeout: Duration,
    /// Zebra sends no challenge, so a Basic login must come unasked.
    pub(crate) logs_in_unasked: bool,
    /// The answer to the last challenge. It is locked for a whole request, since Digest counts them.
    challenge: Arc<Mutex<Option<PasswordClient>>>,
}

impl Daemon {
    /// The node at an `http://` or `https://` URL. TLS trusts the system's roots, or those in `SSL_CERT_FILE`.
    pub fn new(url: &str) -> Result<Self> {
        let uri: Uri = url.parse().map_err(|_| Error::InvalidUrl)?;
        let has_no_login = uri.authority().is_some_and(|host| !host.as_str().contains('@'));
        let tls = match uri.scheme_str().filter(|_| has_no_login) {
            Some("http") => TlsConfig::default(),
            Some("https") => tls_with_system_roots(),
            _ => return Err(Error::InvalidUrl),
        };
        // A redirect or a proxy would take the login to another host.
        let config = Agent::config_builder().max_redirects(0).proxy(None);
        Ok(Self {
            url: url.trim_end_matches('/').into(),
            agent: config.http_status_as_error(false).tls_config(tls).build().into(),
            login: None,
            timeout: Duration::from_secs(120),
            logs_in_unasked: false,
            challenge: Arc::default(),
        })
    }

    /// Logs in by Basic or by Digest, as the node asks. The login is checked for its form at once.
    pub fn with_login(self, login: Login) -> Result<Self> {
        login.credentials()?;
        Ok(Self { login: Some(login), ..self })
    }

    /// Sets the limit on each request. It starts as two minutes.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Posts JSON to `path`, and gives the JSON that comes back.
    pub(crate) async fn post(&self, path: &'static str, body: &Value) -> Result<Value> {
        let daemon = self.clone();
        let body = body.to_string();
        let request = tokio::task::spawn_blocking(move || daemon.post_blocking(path, &body));
        request.await.map_err(Error::unavailable)?
    }

    fn post_blocking(&self, path: &str, body: &str) -> Result<Value> {
        let url = format!("{}{path}", self.url);
        let mut challenge = self.challenge.lock().unwrap_or_else(PoisonError::into_inner);
        for _ in 0..=MAX_CHALLENGES {
            let credentials = self.login.as_ref().map(Login::credentials).transpose()?;
            let request = self.agent.post(&url).config().timeout_global(Some(self.timeout));
            let mut request = request.build().content_type("application/json");
            if let Some(value) = self.authorization(&url, credentials.as_ref(), &mut challenge)? {
                request = request.header(header::AUTHORIZATION, value);
            }
            let (head, reply) = request.send(body).map_err(Error::unavailable)?.into_parts();
            // Only a reply that was read to its end leaves its connection open.
            let reply = reply.into_with_config().limit(MAX_REPLY_LEN).read_to_vec();
            let reply = reply.map_err(Error::unavailable)?;
            if head.status != StatusCode::UNAUTHORIZED {
                let no_json =
                    |_| Error::unavailable(format!("HTTP {}, with no whole JSON", head.status));
                return serde_json::from_slice(&reply).map_err(no_json);
            }

            let offers = head.headers.get_all(header::WWW_AUTHENTICATE).into_iter();
            let offers = offers.filter_map(|offer| offer.to_str().ok());
            let client = offers.fold(PasswordClient::builder(), |all, offer| all.challenges(offer));
            *challenge = client.build().ok();
            if credentials.is_none() || challenge.is_none() {
                break;
            }
        }
        Err(Error::LoginRefused)
    }

    fn authorization(
        &self,
        url: &str,
        credentials: Option<&Credentials>,
        challenge: &mut Option<PasswordClient>,
    ) -> Result<Option<String>> {
        let Some(Credentials { user, password }) = credentials else { return Ok(None) };
        let Some(challenge) = challenge else {
            return Ok(self.logs_in_unasked.then(|| encode_credentials(user, password)));
        };
        let uri: Uri = url.parse().map_err(|_| Error::InvalidUrl)?;
        let request = PasswordParams {
            username: user,
            password,
            uri: uri.path(),
            method: "POST",
            body: None,
        };
        challenge.respond(&request).map(Some).map_err(|_| Error::LoginRefused)
    }
}

#[allow(deprecated, reason = "the node and its client use this provider already")]
fn tls_with_system_roots() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .root_certs(RootCerts::from(roots))
        .build()
}
