//! JSON-RPC, as Zebra and monerod speak it.
//!
//! A reply is decoded straight into the type that is wanted. A tree of JSON values could take a hundred times its bytes.

use crate::{
    daemon::{Daemon, Reply},
    error::{Error, Result},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};
use std::time::{Duration, Instant};
use ureq::http::{StatusCode, header::RETRY_AFTER};

/// The pauses before each further try after a failure.
const PAUSES: [Duration; 4] = [
    Duration::from_millis(50),
    Duration::from_millis(250),
    Duration::from_secs(1),
    Duration::from_secs(2),
];
/// The first pause at a rate limit. Each further one is twice as long, up to [`MAX_RATE_PAUSE`].
const FIRST_RATE_PAUSE: Duration = Duration::from_millis(250);
const MAX_RATE_PAUSE: Duration = Duration::from_secs(8);

/// Hosted nodes agree on no code for a rate limit. These are HTTP's, and the "limit exceeded" of EIP-1474.
const RATE_LIMIT_CODES: [i64; 2] = [429, -32_005];
const RATE_LIMIT_WORDS: [&str; 2] = ["limit", "too many requests"];

/// Where a daemon takes JSON-RPC, and what its error codes mean.
pub struct Dialect {
    pub path: Option<&'static str>,
    pub busy: &'static [i64],
    pub absent: &'static [i64],
}

#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Fault {
    code: Option<i64>,
    message: String,
}

/// monerod tells in a result that it is busy, or that it only passes on another node's answer.
#[derive(Default, Deserialize)]
struct Readiness {
    status: Option<String>,
    untrusted: Option<bool>,
}

impl Dialect {
    /// Calls `method`, and returns what `check` makes of its result. If either fails, it may ask again.
    pub async fn call<T: DeserializeOwned, Checked>(
        &self,
        daemon: &Daemon,
        method: &str,
        params: Value,
        check: impl Fn(T) -> Result<Checked>,
    ) -> Result<Checked> {
        let request = json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params});
        let read = |reply: &Reply| {
            let result = self.result_of(daemon, reply)?;
            let result = result.ok_or_else(|| Error::unavailable("an empty reply"))?;
            check(decode(daemon, result.get().as_bytes())?)
        };
        ask(daemon, self.path, &request, read).await
    }

    /// Posts to one of monerod's own paths, whose replies are bare results.
    pub async fn post<T: DeserializeOwned>(
        &self,
        daemon: &Daemon,
        path: &str,
        request: &Value,
    ) -> Result<T> {
        let read = |reply: &Reply| {
            self.result_of(daemon, reply)?;
            decode(daemon, reply.body())
        };
        ask(daemon, Some(path), request, read).await
    }

    /// The reply's `result`, unless its status or its `error` shows a failure.
    fn result_of<'a>(&self, daemon: &Daemon, reply: &'a Reply) -> Result<Option<&'a RawValue>> {
        let status = reply.status();
        let fault = match serde_json::from_slice(reply.body()) {
            Ok(Envelope { result, error: None }) if status.is_success() => return Ok(result),
            Ok(Envelope { error: Some(error), .. }) => serde_json::from_str(error.get())
                .unwrap_or_else(|_| Fault { code: None, message: error.get().into() }),
            _ if status.is_success() => {
                return Err(Error::unavailable("its reply is no whole JSON"));
            }
            _ => Fault { code: None, message: String::from_utf8_lossy(reply.body()).into() },
        };

        let message = daemon.quote(&fault.message);
        let has_code_in = |codes: &[i64]| fault.code.is_some_and(|code| codes.contains(&code));
        let names_rate_limit = has_code_in(&RATE_LIMIT_CODES)
            || RATE_LIMIT_WORDS.iter().any(|words| message.to_lowercase().contains(words));
        Err(match status {
            StatusCode::TOO_MANY_REQUESTS => Error::RateLimited(format!("HTTP 429: {message}")),
            _ if is_lasting(status) => Error::Denied { status: status.as_u16(), message },
            _ if names_rate_limit => Error::RateLimited(message),
            _ if has_code_in(self.busy) => Error::Unavailable(message),
            _ if has_code_in(self.absent) => Error::Absent(message),
            _ if status.is_success() || fault.code.is_some() => Error::UnexpectedAnswer(message),
            _ => Error::Unavailable(format!("HTTP {}: {message}", status.as_u16())),
        })
    }
}

fn is_lasting(status: StatusCode) -> bool {
    status.is_redirection() || status.is_client_error() && status != StatusCode::REQUEST_TIMEOUT
}

fn decode<T: DeserializeOwned>(daemon: &Daemon, result: &[u8]) -> Result<T> {
    let readiness: Readiness = serde_json::from_slice(result).unwrap_or_default();
    if let Some(status) = readiness.status.filter(|status| status != "OK") {
        return Err(Error::Unavailable(daemon.quote(status)));
    }
    if readiness.untrusted == Some(true) {
        return Err(Error::unavailable("it has not synced yet"));
    }
    serde_json::from_slice(result).map_err(|error| Error::UnexpectedAnswer(daemon.quote(error)))
}

/// Posts `request` until `read` takes the reply. It waits out a rate limit, and tries a few times after other failures.
async fn ask<T>(
    daemon: &Daemon,
    path: Option<&str>,
    request: &Value,
    read: impl Fn(&Reply) -> Result<T>,
) -> Result<T> {
    let started = Instant::now();
    let mut pauses = PAUSES.into_iter();
    let mut rate_pause = FIRST_RATE_PAUSE;
    loop {
        let reply = daemon.post(path, request).await;
        let asked_pause = reply.as_ref().ok().and_then(retry_after);
        let error = match reply.and_then(|reply| read(&reply)) {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        let pause = match error {
            Error::RateLimited(_) => {
                let pause = rate_pause.max(asked_pause.unwrap_or_default());
                rate_pause = MAX_RATE_PAUSE.min(rate_pause * 2);
                Some(pause).filter(|pause| started.elapsed() + *pause <= daemon.timeout)
            }
            Error::Unavailable(_)
            | Error::UnexpectedAnswer(_)
            | Error::ClosedWithoutReply
            | Error::Denied { .. } => pauses.next(),
            _ => None,
        };
        tokio::time::sleep(pause.ok_or(error)?).await;
    }
}

fn retry_after(reply: &Reply) -> Option<Duration> {
    let seconds: u32 = reply.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds.into()))
}
