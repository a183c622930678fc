//! Hash chain proofs in files.

use crate::Result;
use assay_formats::hash_chain_file::HashChainFile;
use assay_hash_chain::{Hash, Proof, Segment};
use serde::Serialize;

/// A chain's start and its segments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChainFile {
    /// The bytes that the first iteration hashes.
    pub start: Hash,
    /// The chain, in order.
    pub segments: Vec<Segment>,
}

impl ChainFile {
    /// See [`HashChainFile::parse`].
    pub fn parse(contents: Vec<u8>) -> Result<Self> {
        let HashChainFile { start, segments } = HashChainFile::parse(contents)?;
        Ok(Self { start, segments })
    }

    /// See [`HashChainFile::to_json`].
    pub fn to_json(&self) -> impl Serialize {
        HashChainFile { start: self.start, segments: self.segments.clone() }.to_json()
    }

    /// The proof that the file holds.
    pub fn proof(&self) -> Proof<'_> {
        Proof { start: self.start, segments: &self.segments }
    }
}
