//! The arguments that several `trie` commands take.

use crate::{
    commands::account_argument::from_ss58,
    error::{Error, Result},
};
use assay_formats::{data, table::Spelling};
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
    /// Read keys and values as hex. Otherwise they are UTF-8 text, taken exactly.
    #[arg(long)]
    hex: bool,
}

impl Reading {
    pub fn spelling(&self) -> Spelling {
        if self.hex { Spelling::Hex } else { Spelling::Text }
    }

    /// The bytes of an argument. An account in a job's trie is shown as SS58, so that does for its hex.
    pub fn bytes(&self, text: &str) -> Result<Vec<u8>> {
        match self.spelling().bytes(text) {
            Ok(bytes) => Ok(bytes.into()),
            Err(error) => Ok(from_ss58(text).ok_or(error)?.0.into()),
        }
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
    at: Option<String>,
}

impl Block {
    pub async fn state(&self, chain: &Chain) -> Result<State> {
        let Some(block) = &self.at else { return Ok(chain.latest().await?) };
        if let Ok(hash) = data::array_from_hex::<32>(block) {
            return Ok(chain.at_hash(hash.into()).await?);
        }
        let neither = format!("{block:?} is neither a block's number nor its hash");
        let number = block.parse().map_err(|_| Error::usage("Usage", neither))?;
        Ok(chain.at_number(number).await?)
    }
}
