//! The Stratum messages by which rigs work on a job. It does no input or output.
//!
//! A RandomX job is served in [XMRig's dialect][xmrig], and an Equihash job as in [ZIP 301][zip]. In both, a line is one
//! JSON object. [`server`] has the messages of the side that hands out work, and [`rig`] those of the other.
//!
//! [xmrig]: https://github.com/xmrig/xmrig/blob/b2ca724/src/base/net/stratum/Client.cpp
//! [zip]: https://github.com/zcash/zips/blob/259df9c/zips/zip-0301.rst

pub mod rig;
pub mod server;

use assay_job::Scheme;
use assay_randomx::Version;
use assay_work::Difficulty;
use serde_json::Value;

/// The most bytes in a line. The longest share takes about 2,900.
pub const MAX_LINE_LEN: usize = 4_096;

/// The bytes of a ZIP 301 nonce that the server fixes. The rig's own four follow.
const FIXED_NONCE: [u8; 28] = [0; _];
/// The time in every Equihash input.
const TIME: &str = "00000000";

/// What a job's rigs look for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The kind of work.
    pub scheme: Scheme,
    /// One hash or solution in so many is a share.
    pub difficulty: Difficulty,
}

/// A line is not the Stratum that Assay speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a line is not Stratum for an Assay job")]
pub struct Malformed;

fn algorithm_name(version: Version) -> &'static str {
    match version {
        Version::V1 => "rx/0",
        Version::V2 => "rx/2",
    }
}

fn bytes_of(field: &Value) -> Option<Vec<u8>> {
    hex::decode(field.as_str()?).ok()
}

fn array_of<const N: usize>(field: &Value) -> Option<[u8; N]> {
    bytes_of(field)?.try_into().ok()
}

fn lines<const N: usize>(messages: [Value; N]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}
