//! Blocks as people name them.

use crate::error::{Error, Result};
use assay_formats::data;
use assay_sdk::{Chain, subxt::utils::H256};
use std::str::FromStr;

#[derive(Clone, Copy)]
pub enum BlockId {
    Number(u64),
    Hash(H256),
}

impl FromStr for BlockId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Ok(hash) = data::array_from_hex::<32>(text) {
            return Ok(Self::Hash(hash.into()));
        }
        let number = text.trim().parse().map(Self::Number);
        number.map_err(|_| Error::usage("Usage", "it is neither a block's number nor its hash"))
    }
}

impl BlockId {
    pub async fn hash_on(self, chain: &Chain) -> Result<H256> {
        match self {
            Self::Number(number) => Ok(chain.block_hash(number).await?),
            Self::Hash(hash) => Ok(hash),
        }
    }
}
