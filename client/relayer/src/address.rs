//! A source's URL, which may hold a key. It has neither `Debug` nor `Display`, so that no message can show it.

use crate::error::{Error, Result};
use std::env;
use ureq::{
    Proxy,
    http::{Uri, uri::Scheme},
};

/// The variables that name a proxy, in the order in which `ureq` reads them.
const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];
/// A shorter word of a URL, such as `v1`, is no key.
const MIN_KEY_LEN: usize = 6;

#[derive(Clone)]
pub struct Address(Uri);

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let uri: Uri = url.parse().map_err(|_| Error::InvalidUrl)?;
        let is_http = matches!(uri.scheme_str(), Some("http" | "https"));
        let has_no_login = uri.authority().is_some_and(|host| !host.as_str().contains('@'));
        if is_http && has_no_login { Ok(Self(uri)) } else { Err(Error::InvalidUrl) }
    }

    pub fn has_tls(&self) -> bool {
        self.0.scheme() == Some(&Scheme::HTTPS)
    }

    /// Whether what is sent there is hidden from the network.
    pub fn is_confidential(&self) -> bool {
        self.has_tls() || self.is_loopback()
    }

    fn is_loopback(&self) -> bool {
        self.0.host().is_some_and(assay_sdk::is_loopback)
    }

    /// The proxy that the environment names. Loopback has none.
    pub fn proxy(&self) -> Result<Option<Proxy>> {
        if self.is_loopback() {
            return Ok(None);
        }
        // `ureq` skips a value that it cannot read, and would then connect directly.
        for name in PROXY_VARIABLES {
            let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { continue };
            let is_valid = value.to_str().is_some_and(|url| Proxy::new(url).is_ok());
            return if is_valid {
                Ok(Proxy::try_from_env())
            } else {
                Err(Error::InvalidProxy(name))
            };
        }
        Ok(None)
    }

    /// The URL as it was given, or else that of one of monerod's paths under it, with the same query.
    pub fn with_path(&self, path: Option<&str>) -> Result<Uri> {
        let Some(path) = path else { return Ok(self.0.clone()) };
        let base = self.0.path().trim_end_matches('/').trim_end_matches("/json_rpc");
        let query = self.0.query().map(|query| format!("?{query}")).unwrap_or_default();
        let uri = ureq::http::uri::Builder::from(self.0.clone());
        uri.path_and_query(format!("{base}{path}{query}")).build().map_err(|_| Error::InvalidUrl)
    }

    /// The parts of the URL that could be a key, or hold one.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let path = Some(self.0.path().trim_end_matches('/')).filter(|path| !path.is_empty());
        let query = self.0.query().filter(|query| !query.is_empty());
        let parts = [self.0.host(), path, query].into_iter().flatten();
        let words = parts.flat_map(|part| part.split(['.', '/', '&', '=']));
        query.into_iter().chain(path).chain(words.filter(|word| word.len() >= MIN_KEY_LEN))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(url: &str) -> Address {
        Address::parse(url).unwrap()
    }

    #[test]
    fn only_tls_and_loopback_are_confidential() {
        for host in ["127.0.0.1:8232", "127.9.9.9", "[::1]:1", "[::ffff:127.0.0.1]", "LocalHost"] {
            let local = address(&format!("http://{host}"));
            assert!(local.is_confidential() && local.proxy().unwrap().is_none(), "{host}");
        }
        for host in ["192.0.2.1", "[2001:db8::1]", "localhost.example", "127.0.0.1.example"] {
            assert!(!address(&format!("http://{host}/localhost")).is_confidential(), "{host}");
            assert!(address(&format!("https://{host}")).is_confidential(), "{host}");
        }
    }

    #[test]
    fn a_url_keeps_its_key() {
        for (given, monero) in [
            ("/", "/json_rpc"),
            ("/v1/K", "/v1/K/json_rpc"),
            ("/v1/K/", "/v1/K/json_rpc"),
            ("/json_rpc", "/json_rpc"),
            ("/node/?key=K/", "/node/json_rpc?key=K/"),
        ] {
            let address = address(&format!("https://host.example{given}"));
            let sent = |path| address.with_path(path).unwrap().to_string();
            assert_eq!(sent(None), format!("https://host.example{given}"));
            assert_eq!(sent(Some("/json_rpc")), format!("https://host.example{monero}"));
        }
    }
}
