//! A Monero hashing blob, from a block, a daemon's reply or a pool's job.

use crate::{
    blocks,
    data::Data,
    error::{Error, Result},
    json::{self, Hex, Whole},
};
use assay_monero::SeedHash;
use assay_work::Difficulty;
use serde::Deserialize;

/// What was read. The seed and the difficulty are only what the input claims.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The hashing blob, or whatever stood in its place.
    pub blob: Vec<u8>,
    /// The seed, if it is stated.
    pub seed: Option<SeedHash>,
    /// The difficulty, if it is stated.
    pub difficulty: Option<Difficulty>,
}

impl Header {
    /// Takes a block or a blob: as bytes, the reply of `get_block` or `get_block_template`, or a Stratum job.
    pub fn from_data(data: Data) -> Result<Self> {
        if let Data::Json(message) = &data {
            let content = json::content_of(message)?;
            // A pool's answer to a login holds the first job.
            let content = content.get("job").unwrap_or(content);
            if content.is_object() {
                let reply: Reply = json::decode(content).map_err(Error::InvalidJson)?;
                return reply.into_header();
            }
        }
        let blob = blocks::monero_hashing_blob(data.into_bytes()?);
        Ok(Self { blob, seed: None, difficulty: None })
    }
}

/// Reads a difficulty in decimal, or in hex after `0x`, as monerod returns a wide one.
pub fn parse_difficulty(text: &str) -> Option<Difficulty> {
    let text = text.trim();
    let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u128::from_str_radix(digits, 16),
        None => text.parse(),
    };
    Difficulty::new(number.ok()?)
}

#[derive(Deserialize)]
struct Reply {
    blob: Option<Hex<Vec<u8>>>,
    blockhashing_blob: Option<Hex<Vec<u8>>>,
    seed_hash: Option<Hex<SeedHash>>,
    algo: Option<String>,
    /// A pool's: the top 4 or 8 bytes of the largest hash that it takes.
    target: Option<Hex<Vec<u8>>>,
    block_header: Option<BlockHeader>,
    wide_difficulty: Option<String>,
    difficulty: Option<Whole>,
}

#[derive(Deserialize)]
struct BlockHeader {
    wide_difficulty: Option<String>,
    /// The low 64 bits.
    difficulty: Option<Whole>,
}

impl Reply {
    fn into_header(self) -> Result<Header> {
        if let Some(other) = self.algo.as_ref().filter(|algo| *algo != "rx/0") {
            return Err(Error::invalid_json(format!("algo: Monero's is rx/0, not {other:?}")));
        }
        let difficulty = self.stated_difficulty()?;
        let Some(Hex(bytes)) = self.blockhashing_blob.or(self.blob) else {
            let cause = "the JSON has no blob: give the reply of get_block or get_block_template, or a pool's job";
            return Err(Error::invalid_json(cause));
        };
        let seed = self.seed_hash.map(|seed| seed.0);
        Ok(Header { blob: blocks::monero_hashing_blob(bytes), seed, difficulty })
    }

    fn stated_difficulty(&self) -> Result<Option<Difficulty>> {
        let (wide, low) = match &self.block_header {
            Some(header) => (&header.wide_difficulty, &header.difficulty),
            None => (&self.wide_difficulty, &self.difficulty),
        };
        let (field, difficulty) = match (&self.target, wide, low) {
            (Some(Hex(target)), ..) => ("target", difficulty_of(target)),
            (_, Some(wide), _) => ("wide_difficulty", parse_difficulty(wide)),
            (.., Some(Whole(low))) => ("difficulty", Difficulty::new((*low).into())),
            _ => return Ok(None),
        };
        let unreadable = || Error::invalid_json(format!("{field}: it states no difficulty"));
        difficulty.map(Some).ok_or_else(unreadable)
    }
}

fn difficulty_of(target: &[u8]) -> Option<Difficulty> {
    let difficulty = match target.try_into() {
        Ok(short) => u32::MAX.checked_div(u32::from_le_bytes(short))?.into(),
        Err(_) => u64::MAX.checked_div(u64::from_le_bytes(target.try_into().ok()?))?,
    };
    Difficulty::new(difficulty.into())
}
