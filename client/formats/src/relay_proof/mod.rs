//! Proofs of another chain's transactions, in files.

mod monero;
mod zcash;

use crate::{
    data::{parse_json, read_bounded},
    error::{Error, Place, Result},
    json::{self, Hex},
};
use assay_header_chain::{Hash, Height};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::Path;

/// The version that is written.
pub const VERSION: u64 = 1;

/// A proof that has a file.
pub trait ProofFile: Sized {
    /// Reads the contents of a file.
    fn parse(contents: Vec<u8>) -> Result<Self>;

    /// What is to be written to a file.
    fn to_json(&self) -> Result<impl Serialize>;

    /// Reads a file, or with `-` standard input.
    fn read(path: &Path) -> Result<Self> {
        Self::parse(read_bounded(path)?).map_err(|error| error.at(Place::of(path)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Transaction> {
    version: u64,
    chain: String,
    txid: Hex<Hash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<u32>,
    height: Height,
    block: Hex<Hash>,
    index: u32,
    siblings: Vec<Hex<Hash>>,
    transaction: Transaction,
    #[serde(skip_serializing_if = "Option::is_none")]
    payment: Option<monero::Payment>,
}

impl<Transaction: DeserializeOwned> File<Transaction> {
    fn parse(contents: Vec<u8>, expected: &'static str) -> Result<Self> {
        let object = parse_json(contents, Error::invalid_json("a relay's proof is JSON"))?;
        json::check_version(&object, VERSION)?;
        if let Some(found) = object["chain"].as_str().filter(|found| *found != expected) {
            return Err(Error::OtherChain { found: found.into(), expected });
        }
        json::decode(&object).map_err(Error::Malformed)
    }

    fn siblings<List: TryFrom<Vec<Hash>>>(&self) -> Result<List> {
        let siblings: Vec<_> = self.siblings.iter().map(|sibling| sibling.0).collect();
        siblings.try_into().map_err(|_| Error::malformed("it has too many siblings"))
    }

    /// The chain works the id out for itself, so a reader must not be shown another.
    fn check_txid(&self, txid: Hash) -> Result<()> {
        if self.txid.0 != txid {
            return Err(Error::malformed("its txid is not that of its transaction"));
        }
        Ok(())
    }
}
