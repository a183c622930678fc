//! The arguments that several `trie` commands take.

use crate::{commands::block_argument::BlockId, error::Result};
use assay_formats::table::Spelling;
use assay_sdk::{Chain, State};
use assay_sum_trie::{Format, Path};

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
