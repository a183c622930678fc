//! A Zcash header, from any form in which a node returns one.

use crate::{
    blocks,
    data::Data,
    error::{Error, Result},
    json::{self, Hex},
};
use assay_zcash::{SOLUTION_PREFIX, wire::double_sha256};
use serde::Deserialize;

/// What was read. It is for the verifier to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The header, or whatever stood in its place.
    pub bytes: Vec<u8>,
    /// The bytes after it in a whole block. Nothing has checked that they are its transactions.
    pub unread: usize,
}

impl Header {
    /// Takes one header or block: as bytes, or the reply of `getblockheader` or `getblock`, verbose or not.
    pub fn from_data(data: Data) -> Result<Self> {
        if let Data::Json(reply) = &data {
            let content = json::content_of(reply)?;
            if content.get("merkleroot").is_some() {
                let fields: Verbose = json::decode(content).map_err(Error::InvalidJson)?;
                return Ok(Self { bytes: fields.into_header()?, unread: 0 });
            }
        }
        let block = data.into_bytes()?;
        if let Some(second) = blocks::second_zcash_header(&block) {
            return Err(Error::SeveralBlocks { second });
        }
        let len = block.len();
        let bytes = blocks::zcash_header(block);
        Ok(Self { unread: len - bytes.len(), bytes })
    }
}

/// Shown in the reverse of the header's order.
type Shown = Hex<[u8; 32]>;

#[derive(Deserialize)]
struct Verbose {
    hash: Shown,
    version: i32,
    /// The first block has none.
    previousblockhash: Option<Shown>,
    merkleroot: Shown,
    blockcommitments: Option<Shown>,
    finalsaplingroot: Option<Shown>,
    time: u32,
    bits: Hex<[u8; 4]>,
    nonce: Shown,
    solution: Hex<Vec<u8>>,
}

impl Verbose {
    /// What the header commits to has changed with the network's upgrades. The stated hash tells which it is.
    fn into_header(self) -> Result<Vec<u8>> {
        let stated = [&self.blockcommitments, &self.finalsaplingroot].into_iter().flatten();
        let commitments = stated.map(|field| field.0).chain([[0; 32]]);
        let mut headers = commitments.map(|commitment| self.with_commitment(commitment));
        let hash = reversed(self.hash.0);
        headers.find(|header| double_sha256(header) == hash).ok_or_else(|| {
            Error::invalid_json(
                "the reply's fields do not make the header of its hash: one is changed, or \
                 blockcommitments is missing; ask for the header with verbose off",
            )
        })
    }

    fn with_commitment(&self, commitment: [u8; 32]) -> Vec<u8> {
        let parent = self.previousblockhash.as_ref().map_or([0; 32], |hash| hash.0);
        [
            &self.version.to_le_bytes()[..],
            &reversed(parent),
            &reversed(self.merkleroot.0),
            &reversed(commitment),
            &self.time.to_le_bytes(),
            &reversed(self.bits.0),
            &reversed(self.nonce.0),
            &SOLUTION_PREFIX,
            &self.solution.0,
        ]
        .concat()
    }
}

fn reversed<const N: usize>(mut bytes: [u8; N]) -> [u8; N] {
    bytes.reverse();
    bytes
}
