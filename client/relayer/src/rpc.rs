//! JSON-RPC, as Zebra, zcashd and monerod speak it.

use crate::{
    daemon::Daemon,
    error::{Error, Result},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::Duration;

/// The pauses before each further try of a source that is not answering.
const PAUSES: [Duration; 4] = [
    Duration::from_millis(50),
    Duration::from_millis(250),
    Duration::from_secs(1),
    Duration::from_secs(2),
];

/// What a daemon's error codes mean.
pub struct Dialect {
    pub path: &'static str,
    pub busy: &'static [i64],
    pub absent: &'static [i64],
}

impl Dialect {
    /// Calls `method`, and gives its result.
    pub async fn call<T: DeserializeOwned>(
        &self,
        daemon: &Daemon,
        method: &str,
        params: Value,
    ) -> Result<T> {
        let request = json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params});
        ask(daemon, self.path, &request, |reply| self.result_of(reply)).await
    }

    fn result_of(&self, mut reply: Value) -> Result<Value> {
        let error = &reply["error"];
        if error.is_null() {
            return Ok(reply.get_mut("result").map(Value::take).unwrap_or_default());
        }
        let message = error["message"].as_str().map_or_else(|| error.to_string(), String::from);
        Err(match error["code"].as_i64() {
            Some(code) if self.busy.contains(&code) => Error::unavailable(message),
            Some(code) if self.absent.contains(&code) => Error::absent(message),
            _ => Error::unexpected(message),
        })
    }
}

/// Posts `request`, a few times if the source is not answering, and decodes what `unwrap` finds in the reply.
pub async fn ask<T: DeserializeOwned>(
    daemon: &Daemon,
    path: &'static str,
    request: &Value,
    unwrap: impl Fn(Value) -> Result<Value>,
) -> Result<T> {
    let mut pauses = PAUSES.into_iter();
    loop {
        let result = daemon.post(path, request).await.and_then(&unwrap).and_then(ready);
        match (result, pauses.next()) {
            (Err(Error::Unavailable(_)), Some(pause)) => tokio::time::sleep(pause).await,
            (result, _) => return T::deserialize(result?).map_err(Error::unexpected),
        }
    }
}

/// monerod tells in a result that it is busy, or that it only passes on another node's answer.
fn ready(result: Value) -> Result<Value> {
    match result["status"].as_str() {
        _ if result.is_null() => Err(Error::unavailable("an empty reply")),
        Some(status) if status != "OK" => Err(Error::unavailable(status)),
        _ if result["untrusted"] == true => Err(Error::unavailable("it has not synced yet")),
        _ => Ok(result),
    }
}
