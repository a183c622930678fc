//! Proofs of another chain's transactions, in files.

use crate::{
    data::{Data, read_bounded},
    error::{Error, Place, Result},
    json::{self, Hex},
};
use assay_header_chain::{Hash, Height};
use assay_zcash::{Digests, Transparent};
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
}

impl<Transaction: DeserializeOwned> File<Transaction> {
    fn parse(contents: Vec<u8>, expected: &'static str) -> Result<Self> {
        let object = match Data::parse(contents) {
            Ok(Data::Json(object)) => object,
            Err(error @ (Error::InvalidJson(_) | Error::JsonTooLarge)) => return Err(error),
            _ => return Err(Error::invalid_json("a relay's proof is JSON")),
        };
        if let Some(found) = object["version"].as_u64().filter(|found| *found != VERSION) {
            return Err(Error::UnknownVersion { found, known: VERSION });
        }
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

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum ZcashTransaction {
    Whole(Hex<Vec<u8>>),
    Digests {
        header: Hex<[u8; 20]>,
        transparent: Option<ZcashTransparent>,
        sapling: Hex<Hash>,
        orchard: Hex<Hash>,
        ironwood: Option<Hex<Hash>>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ZcashTransparent {
    prevouts: Hex<Hash>,
    sequences: Hex<Hash>,
    outputs: Hex<Vec<u8>>,
}

impl ZcashTransaction {
    fn of(transaction: &assay_zcash::Transaction) -> Result<Self> {
        let digests = match transaction {
            assay_zcash::Transaction::Whole(bytes) => return Ok(Self::Whole(Hex(bytes.to_vec()))),
            assay_zcash::Transaction::Digests(digests) => digests,
        };
        let transparent = digests.transparent.as_ref().map(|part| ZcashTransparent {
            prevouts: Hex(part.prevouts),
            sequences: Hex(part.sequences),
            outputs: Hex(part.outputs.to_vec()),
        });
        Ok(Self::Digests {
            header: Hex(digests.header),
            transparent,
            sapling: Hex(digests.sapling),
            orchard: Hex(digests.orchard),
            ironwood: digests.ironwood.map(Hex),
        })
    }

    fn to_transaction(&self) -> Result<assay_zcash::Transaction> {
        let bounded = |Hex(bytes): &Hex<Vec<u8>>| {
            bytes.clone().try_into().map_err(|_| Error::malformed("its transaction is too long"))
        };
        let part = |part: &ZcashTransparent| -> Result<Transparent> {
            let outputs = bounded(&part.outputs)?;
            Ok(Transparent { prevouts: part.prevouts.0, sequences: part.sequences.0, outputs })
        };
        Ok(match self {
            Self::Whole(bytes) => assay_zcash::Transaction::Whole(bounded(bytes)?),
            Self::Digests { header, transparent, sapling, orchard, ironwood } => {
                assay_zcash::Transaction::Digests(Digests {
                    header: header.0,
                    transparent: transparent.as_ref().map(part).transpose()?,
                    sapling: sapling.0,
                    orchard: orchard.0,
                    ironwood: ironwood.map(|digest| digest.0),
                })
            }
        })
    }
}

impl ProofFile for assay_zcash::Proof {
    fn parse(contents: Vec<u8>) -> Result<Self> {
        let file = File::<ZcashTransaction>::parse(contents, "zcash")?;
        let transaction = file.transaction.to_transaction()?;
        file.check_txid(transaction.txid()?)?;
        let File { height, block: Hex(block), index, output, .. } = file;
        Ok(Self { height, block, index, siblings: file.siblings()?, transaction, output })
    }

    fn to_json(&self) -> Result<impl Serialize> {
        Ok(File {
            version: VERSION,
            chain: "zcash".into(),
            txid: Hex(self.transaction.txid()?),
            output: self.output,
            height: self.height,
            block: Hex(self.block),
            index: self.index,
            siblings: self.siblings.iter().copied().map(Hex).collect(),
            transaction: ZcashTransaction::of(&self.transaction)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MoneroTransaction {
    prefix: Hex<Hash>,
    base: Hex<Hash>,
    prunable: Hex<Hash>,
}

impl ProofFile for assay_monero::Proof {
    fn parse(contents: Vec<u8>) -> Result<Self> {
        let file = File::parse(contents, "monero")?;
        let MoneroTransaction { prefix: Hex(prefix), base: Hex(base), prunable: Hex(prunable) } =
            file.transaction;
        let transaction = assay_monero::Transaction { prefix, base, prunable };
        file.check_txid(transaction.txid())?;
        if file.output.is_some() {
            return Err(Error::malformed("a Monero proof shows no output"));
        }
        let File { height, block: Hex(block), index, .. } = file;
        Ok(Self { height, block, index, siblings: file.siblings()?, transaction })
    }

    fn to_json(&self) -> Result<impl Serialize> {
        let assay_monero::Transaction { prefix, base, prunable } = self.transaction;
        Ok(File {
            version: VERSION,
            chain: "monero".into(),
            txid: Hex(self.transaction.txid()),
            output: None,
            height: self.height,
            block: Hex(self.block),
            index: self.index,
            siblings: self.siblings.iter().copied().map(Hex).collect(),
            transaction: MoneroTransaction {
                prefix: Hex(prefix),
                base: Hex(base),
                prunable: Hex(prunable),
            },
        })
    }
}
