//! Hash chain proofs in files.

use crate::{
    data::parse_json,
    error::{Error, Result},
    json::{self, Hex, Whole},
};
use assay_hash_chain::{Hash, Proof, Segment};
use serde::{Deserialize, Serialize};

/// A chain's start and its segments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashChainFile {
    /// The bytes that the first iteration hashes.
    pub start: Hash,
    /// The chain, in order.
    pub segments: Vec<Segment>,
}

#[derive(Serialize, Deserialize)]
struct Json<Bytes, Number> {
    start: Bytes,
    segments: Vec<JsonSegment<Bytes, Number>>,
}

#[derive(Serialize, Deserialize)]
struct JsonSegment<Bytes, Number> {
    iterations: Number,
    checkpoint: Bytes,
}

impl HashChainFile {
    /// Reads the contents of a file.
    pub fn parse(contents: Vec<u8>) -> Result<Self> {
        let object = parse_json(contents, Error::NotAHashChain)?;
        let file: Json<Hex<Hash>, Whole> = json::decode(&object).map_err(Error::Malformed)?;
        let segments = file.segments.into_iter().map(|segment| Segment {
            iterations: segment.iterations.0,
            checkpoint: segment.checkpoint.0,
        });
        Ok(Self { start: file.start.0, segments: segments.collect() })
    }

    /// What is to be written to a file.
    pub fn to_json(&self) -> impl Serialize + use<> {
        let segment = |segment: &Segment| JsonSegment {
            iterations: segment.iterations,
            checkpoint: const_hex::encode(segment.checkpoint),
        };
        Json {
            start: const_hex::encode(self.start),
            segments: self.segments.iter().map(segment).collect(),
        }
    }

    /// The proof that the file holds.
    pub fn proof(&self) -> Proof<'_> {
        Proof { start: self.start, segments: &self.segments }
    }
}
