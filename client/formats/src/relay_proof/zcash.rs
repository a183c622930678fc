//! A Zcash proof's file.

use super::{File, ProofFile, VERSION};
use crate::{
    error::{Error, Result},
    json::Hex,
};
use assay_header_chain::Hash;
use assay_zcash::{Digests, Transparent};
use serde::{Deserialize, Serialize};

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
        if file.payment.is_some() {
            return Err(Error::malformed("a Zcash proof names an output, and has no payment"));
        }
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
            payment: None,
        })
    }
}
