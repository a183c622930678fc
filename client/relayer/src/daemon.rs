//! HTTP to another chain's node, with TLS, a proxy and a login.

use crate::{
    address::Address,
    error::{Error, Result},
    login::{Credentials, Login},
};
use http_auth::{PasswordClient, PasswordParams, basic::encode_credentials};
use serde_json::Value;
use std::{
    fmt::Display,
    io::ErrorKind,
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};
use tokio::sync::oneshot;
use ureq::{
    Agent, ProxyProtocol,
    http::{Response, StatusCode, Uri, header},
    tls::{Certificate, RootCerts, TlsConfig},
};

/// The largest Zcash transaction is 4 MB as hex, and a verbose reply says most of it again.
const MAX_REPLY_LEN: u64 = 32 << 20;
/// A Digest nonce belongs to one connection, and a second challenge can come if that has just been replaced.
const MAX_CHALLENGES: usize = 2;
/// The most characters of a source's words that a message shows.
const MAX_QUOTE_LEN: usize = 200;

/// A reply that has been read to its end.
pub type Reply = Response<Vec<u8>>;

type Request = Box<dyn FnOnce() + Send>;

/// Where a source is, and how to log in. Its clones share one connection.
#[derive(Clone)]
pub struct Daemon {
    address: Address,
    agent: Agent,
    login: Option<Login>,
    allows_login_in_clear: bool,
    pub(crate) timeout: Duration,
    /// Zebra sends no challenge. It wants a Basic login unasked, and closes the connection at a wrong one.
    pub(crate) is_zebra: bool,
    /// The answer to the last challenge. It outlasts a request, since Digest counts them.
    challenge: Arc<Mutex<Option<PasswordClient>>>,
    /// The queue of the thread that makes the requests.
    requests: mpsc::Sender<Request>,
}

impl Daemon {
    /// The node at an `http://` or `https://` URL. TLS trusts the system's roots, or those in `SSL_CERT_FILE`.
    ///
    /// Unless the node is on loopback, requests go through any proxy that `ALL_PROXY`, `HTTPS_PROXY` or `HTTP_PROXY` names.
    pub fn new(url: &str) -> Result<Self> {
        let address = Address::parse(url)?;
        let proxy = address.proxy()?;
        let proxy_has_tls = proxy.as_ref().is_some_and(|it| it.protocol() == ProxyProtocol::Https);
        let needs_tls = address.has_tls() || proxy_has_tls;
        let config = Agent::config_builder()
            // A redirect would take the login to another host.
            .max_redirects(0)
            .proxy(proxy)
            .http_status_as_error(false)
            .tls_config(if needs_tls { tls_with_system_roots() } else { TlsConfig::default() });
        // A runtime waits for its own blocking tasks when it ends, so a source that hangs would keep the program alive.
        let (requests, queue) = mpsc::channel::<Request>();
        let work = move || queue.into_iter().for_each(|request| request());
        thread::Builder::new().spawn(work).map_err(Error::unavailable)?;
        Ok(Self {
            address,
            requests,
            agent: config.build().into(),
            login: None,
            allows_login_in_clear: false,
            timeout: Duration::from_secs(120),
            is_zebra: false,
            challenge: Arc::default(),
        })
    }

    /// Logs in by Basic or by Digest, as the node asks. The login is checked for its form at once.
    ///
    /// Basic shows the password, so it goes only over TLS or to loopback.
    pub fn with_login(self, login: Login) -> Result<Self> {
        Ok(Self { login: Some(login.checked()?), ..self })
    }

    /// Lets a Basic login go to another host without TLS.
    pub fn allowing_login_in_clear(self) -> Self {
        Self { allows_login_in_clear: true, ..self }
    }

    /// Sets the limit on each request, and on the wait for a rate limit to lift. It starts as two minutes.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Posts JSON to the URL, or to `path` under it.
    pub(crate) async fn post(&self, path: Option<&str>, body: &Value) -> Result<Reply> {
        let daemon = self.clone();
        let uri = self.address.with_path(path)?;
        let body = body.to_string();
        let (sender, reply) = oneshot::channel();
        let request = move || _ = sender.send(daemon.post_blocking(&uri, &body));
        self.requests.send(Box::new(request)).map_err(Error::unavailable)?;
        reply.await.map_err(Error::unavailable)?
    }

    fn post_blocking(&self, uri: &Uri, body: &str) -> Result<Reply> {
        let mut challenge = self.challenge.lock().unwrap_or_else(PoisonError::into_inner);
        for _ in 0..=MAX_CHALLENGES {
            let credentials = self.login.as_ref().map(Login::credentials).transpose()?;
            let request = self.agent.post(uri).config().timeout_global(Some(self.timeout));
            let mut request = request.build().content_type("application/json");
            if let Some(value) = self.authorization(uri, credentials.as_ref(), &mut challenge)? {
                request = request.header(header::AUTHORIZATION, value);
            }
            let response = request.send(body).map_err(|error| self.cause_of_no_reply(&error))?;
            let (head, reply) = response.into_parts();
            // Only a reply that was read to its end leaves its connection open.
            let reply = reply.into_with_config().limit(MAX_REPLY_LEN).read_to_vec();
            let reply = reply.map_err(|error| Error::Unavailable(self.quote(error)))?;
            if head.status != StatusCode::UNAUTHORIZED {
                return Ok(Reply::from_parts(head, reply));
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
        uri: &Uri,
        credentials: Option<&Credentials>,
        challenge: &mut Option<PasswordClient>,
    ) -> Result<Option<String>> {
        let Some(Credentials { user, password }) = credentials else { return Ok(None) };
        match challenge {
            Some(PasswordClient::Digest(digest)) => {
                let target = uri.path_and_query().map_or("/", |target| target.as_str());
                let request = PasswordParams {
                    username: user,
                    password,
                    uri: target,
                    method: "POST",
                    body: None,
                };
                digest.respond(&request).map(Some).map_err(|_| Error::LoginRefused)
            }
            None if !self.is_zebra => Ok(None),
            _ if self.address.is_confidential() || self.allows_login_in_clear => {
                Ok(Some(encode_credentials(user, password)))
            }
            _ => Err(Error::LoginInClear),
        }
    }

    fn cause_of_no_reply(&self, error: &ureq::Error) -> Error {
        use ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
        if let ureq::Error::Io(error) = error {
            let tls_error = error.get_ref().and_then(|inner| inner.downcast_ref());
            if let Some(rustls::Error::InvalidCertificate(fault)) = tls_error {
                return Error::UntrustedCertificate(self.quote(fault));
            }
            let is_closed = matches!(error.kind(), UnexpectedEof | ConnectionReset | BrokenPipe);
            // Zebra has no TLS, so with TLS it is another server that has closed the connection.
            if is_closed && self.is_zebra && !self.address.has_tls() {
                return Error::ClosedWithoutReply;
            }
        }
        Error::Unavailable(self.quote(error))
    }

    /// A source's words for a message: short, safe on a terminal, and without any secret that they repeat.
    pub(crate) fn quote(&self, words: impl Display) -> String {
        let mut words = words.to_string();
        for secret in self.address.secrets() {
            words = words.replace(secret, "***");
        }
        if let Some(Ok(Credentials { user, password })) =
            self.login.as_ref().map(Login::credentials)
        {
            words = words.replace(&encode_credentials(&user, &password), "***");
            if !password.is_empty() {
                words = words.replace(&password, "***");
            }
        }

        let mut quote = String::new();
        for letter in words.trim().chars().take(MAX_QUOTE_LEN) {
            match letter {
                '\t' | '\n' | '\r' => quote.push(' '),
                '"' | '\'' | '\\' => quote.push(letter),
                _ => quote.extend(letter.escape_debug()),
            }
        }
        quote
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
