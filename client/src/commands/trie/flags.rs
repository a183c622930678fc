//! The arguments that several `trie` commands take.

use crate::{
    commands::block_argument::BlockId,
    error::{Error, Result},
};
use assay_formats::{
    data,
    table::{Spelling, parse_weight},
};
use assay_sdk::{Chain, State};
use assay_sum_trie::{Format, Path, Query};

#[derive(clap::Args)]
pub struct Kind {
    /// A trie without weights.
    #[arg(long)]
    plain: bool,
}

impl Kind {
    pub fn format(&self) -> Format {
        if self.plain { Format::Plain } else { Format::Sum }
    }
}

#[derive(clap::Args)]
pub struct Reading {
    /// Read keys and values as hex or as SS58 addresses. Otherwise they are UTF-8 text, taken exactly.
    #[arg(long)]
    hex: bool,
}

impl Reading {
    pub fn spelling(&self) -> Spelling {
        if self.hex { Spelling::Hex } else { Spelling::Text }
    }

    /// The bytes of an argument.
    pub fn bytes(&self, text: &str) -> Result<Vec<u8>> {
        Ok(self.spelling().bytes(text)?.into())
    }

    pub fn path_of(&self, key: &str) -> Result<Path> {
        Ok(Path::of(&self.bytes(key)?))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ValueHasher {
    /// The trie stores each value's SHA-256, as Assay's do.
    Sha256,
    /// The trie stores each value itself.
    None,
}

#[derive(clap::Args)]
pub struct Block {
    /// The block to read, by number or hash [default: the latest].
    #[arg(long, value_name = "BLOCK")]
    at: Option<BlockId>,
}

impl Block {
    pub async fn state(&self, chain: &Chain) -> Result<State> {
        match self.at {
            Some(block) => Ok(chain.at_hash(block.hash_on(chain).await?).await?),
            None => Ok(chain.latest().await?),
        }
    }
}

/// Which leaf a proof is about.
#[derive(clap::Args)]
pub struct Question {
    /// The leaf of this key, or its absence.
    #[arg(long, group = "question", allow_hyphen_values = true)]
    key: Option<String>,
    /// The leaf whose path is closest to these 32 bytes.
    #[arg(long, group = "question", value_name = "HEX", value_parser = data::array_from_hex::<32>)]
    closest: Option<[u8; 32]>,
    /// The leaf that covers this cumulative weight, counted from 0.
    #[arg(long, group = "question", value_name = "N", value_parser = parse_weight)]
    at_weight: Option<u64>,
    #[command(flatten)]
    pub reading: Reading,
}

impl Question {
    pub fn query(&self) -> Result<Query> {
        match (&self.key, self.closest, self.at_weight) {
            (Some(key), ..) => self.reading.path_of(key).map(Query::Key),
            (_, Some(path), _) => Ok(Query::Closest(Path(path))),
            (.., Some(position)) => Ok(Query::AtWeight(position)),
            _ => Err(Error::usage("Usage", "give --key, --closest or --at-weight")),
        }
    }
}
