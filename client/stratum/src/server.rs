//! What a server reads and writes. Each text that this returns is one or more whole lines.

use crate::{FIXED_NONCE, Malformed, Puzzle, TIME, algorithm_name, array_of, bytes_of, lines};
use assay_job::{Parent, Scheme, Share, nonce_of};
use assay_randomx::Version;
use assay_work::U256;
use assay_zcash::wire::compact_size;
use serde_json::{Value, json};

/// The most characters of a rig's name that are kept.
pub const MAX_NAME_LEN: usize = 64;

/// A line from a rig.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// What the answer repeats.
    pub id: Value,
    /// What it asks.
    pub call: Call,
}

/// What a rig asks.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    /// To get work, under this name.
    LogIn(String),
    /// To have a share accepted. `None` if it cannot be one of this job.
    Submit(Option<Share>),
    /// Something that changes nothing, and has this answer.
    Other(String),
}

/// Why a share is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// Its round is over, or was never the rig's. XMRig would disconnect at the words "Invalid job id".
    #[error("the share is late")]
    Late,
    /// Its nonce has a share already, as when an Equihash input has two solutions.
    #[error("a nonce is paid only once")]
    Duplicate,
    /// It is no solution, or misses the difficulty.
    #[error("the share is invalid")]
    Invalid,
    /// The server holds as many unsent shares as it can, or is stopping.
    #[error("the server has no room for more shares")]
    NoRoom,
    /// The rig has not logged in.
    #[error("Unauthenticated")]
    NotLoggedIn,
}

impl Rejection {
    /// Its code in ZIP 301.
    fn code(self) -> u8 {
        match self {
            Self::NoRoom => 20,
            Self::Late => 21,
            Self::Duplicate => 22,
            Self::Invalid => 23,
            Self::NotLoggedIn => 24,
        }
    }
}

impl Puzzle {
    /// Reads a rig's line.
    pub fn parse_request(&self, line: &str) -> Result<Request, Malformed> {
        let request: Value = serde_json::from_str(line).map_err(|_| Malformed)?;
        let method = request["method"].as_str().ok_or(Malformed)?;
        let (id, params) = (&request["id"], &request["params"]);
        let answer = |reply| Call::Other(lines([reply]));
        let call = match (&self.scheme, method) {
            (Scheme::RandomX { version, .. }, "login") if lacks_algorithm(params, *version) => {
                let message = format!("this job needs the algorithm {}", algorithm_name(*version));
                answer(xmrig_error(id, &message))
            }
            (Scheme::RandomX { .. }, "login") => {
                Call::LogIn(name_of([&params["rigid"], &params["login"]]))
            }
            (Scheme::RandomX { version, .. }, "submit") => {
                Call::Submit(randomx_share(params, *version))
            }
            (Scheme::RandomX { .. }, "keepalived") => {
                answer(result(id, json!({"status": "KEEPALIVED"})))
            }
            (Scheme::RandomX { .. }, _) => {
                answer(xmrig_error(id, "unknown method; this job is RandomX, for XMRig"))
            }
            // ZIP 301 cannot state the parameters, so Assay's own miner learns them here.
            (Scheme::Equihash { params }, "login") => {
                let mut error =
                    xmrig_error(id, &format!("this job is Equihash {params}, by ZIP 301"));
                error["error"]["equihash"] = json!([params.n(), params.k()]);
                answer(error)
            }
            (Scheme::Equihash { .. }, "mining.subscribe") => {
                answer(result(id, json!([null, hex::encode(FIXED_NONCE)])))
            }
            (Scheme::Equihash { .. }, "mining.authorize") => Call::LogIn(name_of([&params[0]])),
            (Scheme::Equihash { params: shape }, "mining.submit") => {
                Call::Submit(equihash_share(params, shape.solution_len()))
            }
            (Scheme::Equihash { .. }, _) => answer(zip_error(id, 20, "unknown method")),
        };
        Ok(Request { id: id.clone(), call })
    }

    /// The answer to [`Call::LogIn`], with the rig's first work.
    pub fn welcome(&self, id: &Value, round: u32, parent: &Parent) -> String {
        let job = self.job(round, parent);
        if let Scheme::RandomX { .. } = self.scheme {
            let session = json!({"id": "assay", "job": job, "extensions": ["algo", "keepalive"], "status": "OK"});
            return lines([result(id, session)]);
        }
        let target = hex::encode((U256::MAX / self.difficulty.get()).to_big_endian());
        let set_target = notification("mining.set_target", json!([target]));
        lines([result(id, true.into()), set_target, notification("mining.notify", job)])
    }

    /// Has a rig go on with another round.
    pub fn notify(&self, round: u32, parent: &Parent) -> String {
        let method = if let Scheme::RandomX { .. } = self.scheme { "job" } else { "mining.notify" };
        lines([notification(method, self.job(round, parent))])
    }

    /// The answer to [`Call::Submit`].
    pub fn verdict(&self, id: &Value, verdict: Result<(), Rejection>) -> String {
        lines([match (&self.scheme, verdict) {
            (Scheme::RandomX { .. }, Ok(())) => result(id, json!({"status": "OK"})),
            (Scheme::RandomX { .. }, Err(cause)) => xmrig_error(id, &cause.to_string()),
            (Scheme::Equihash { .. }, Ok(())) => result(id, true.into()),
            (Scheme::Equihash { .. }, Err(cause)) => {
                zip_error(id, cause.code(), &cause.to_string())
            }
        }])
    }

    /// Tells a rig why there will be no more work for it.
    pub fn farewell(&self, reason: &str) -> String {
        let mut message = notification("client.show_message", json!([reason]));
        // XMRig shows a notification's error, and nothing else of one that it does not know.
        if let Scheme::RandomX { .. } = self.scheme {
            message["error"] = json!({"code": -1, "message": reason});
        }
        lines([message])
    }

    fn job(&self, round: u32, parent: &Parent) -> Value {
        let job_id = format!("{round:08x}");
        let Scheme::RandomX { version, key } = &self.scheme else {
            let input = parent.equihash_input(0);
            let fields = [0..4, 4..36, 36..68, 68..100, 100..104, 104..108];
            let [version, parent, root, reserved, time, bits] =
                fields.map(|at| hex::encode(&input[at]));
            return json!([job_id, version, parent, root, reserved, time, bits, true]);
        };
        // XMRig compares the top 64 bits alone. Whatever is below this meets the difficulty.
        let target = u64::try_from((1 << 64) / self.difficulty.get()).unwrap_or(u64::MAX);
        json!({
            "job_id": job_id,
            "blob": hex::encode(parent.randomx_input(0)),
            "target": hex::encode(target.to_le_bytes()),
            "seed_hash": hex::encode(key),
            "algo": algorithm_name(*version),
        })
    }
}

fn lacks_algorithm(login: &Value, version: Version) -> bool {
    let is_listed = |names: &Vec<Value>| names.iter().any(|name| name == algorithm_name(version));
    login["algo"].as_array().is_some_and(|names| !is_listed(names))
}

fn name_of<const N: usize>(candidates: [&Value; N]) -> String {
    let name = candidates.into_iter().filter_map(Value::as_str).find(|name| !name.is_empty());
    name.unwrap_or("unnamed").chars().take(MAX_NAME_LEN).collect()
}

fn nonce_in(job_id: &Value, low_half: &Value) -> Option<u64> {
    Some(nonce_of(u32::from_be_bytes(array_of(job_id)?), u32::from_le_bytes(array_of(low_half)?)))
}

fn randomx_share(params: &Value, version: Version) -> Option<Share> {
    // Under v2, XMRig's `result` is the commitment, and its `commitment` is the hash.
    let field = if version == Version::V1 { "result" } else { "commitment" };
    let nonce = nonce_in(&params["job_id"], &params["nonce"])?;
    Some(Share { nonce, solution: array_of::<32>(&params[field])? }.into())
}

fn equihash_share(params: &Value, solution_len: usize) -> Option<Share> {
    let prefixed = bytes_of(&params[4]).filter(|_| params[2] == TIME)?;
    let solution = prefixed.strip_prefix(&compact_size(solution_len as u32)[..])?;
    let solution = Some(solution.to_vec()).filter(|it| it.len() == solution_len)?;
    Some(Share { nonce: nonce_in(&params[1], &params[3])?, solution: solution.try_into().ok()? })
}

fn result(id: &Value, result: Value) -> Value {
    json!({"id": id, "result": result, "error": null})
}

fn notification(method: &str, params: Value) -> Value {
    json!({"id": null, "method": method, "params": params})
}

fn xmrig_error(id: &Value, message: &str) -> Value {
    json!({"id": id, "result": null, "error": {"code": -1, "message": message}})
}

fn zip_error(id: &Value, code: u8, message: &str) -> Value {
    json!({"id": id, "result": null, "error": [code, message, null]})
}
