//! Hash chain proofs in files.

use crate::{
    data::{Data, array_from_hex},
    error::{Error, Result},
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
struct Json {
    start: String,
    segments: Vec<JsonSegment>,
}

#[derive(Serialize, Deserialize)]
struct JsonSegment {
    iterations: u64,
    checkpoint: String,
}

impl HashChainFile {
    /// Reads the contents of a file.
    pub fn parse(contents: Vec<u8>) -> Result<Self> {
        let object = match Data::parse(contents) {
            Ok(Data::Json(object)) => object,
            Err(error @ Error::InvalidJson(_)) => return Err(error),
            _ => return Err(Error::NotAHashChain),
        };
        let file = Json::deserialize(object).map_err(Error::malformed)?;
        let hash = |text: &str| array_from_hex(text).map_err(Error::malformed);
        let segment = |segment: &JsonSegment| {
            Ok(Segment { iterations: segment.iterations, checkpoint: hash(&segment.checkpoint)? })
        };
        Ok(Self {
            start: hash(&file.start)?,
            segments: file.segments.iter().map(segment).collect::<Result<_>>()?,
        })
    }

    /// What is to be written to a file.
    pub fn to_json(&self) -> impl Serialize + use<> {
        let segment = |segment: &Segment| JsonSegment {
            iterations: segment.iterations,
            checkpoint: hex::encode(segment.checkpoint),
        };
        Json {
            start: hex::encode(self.start),
            segments: self.segments.iter().map(segment).collect(),
        }
    }

    /// The proof that the file holds.
    pub fn proof(&self) -> Proof<'_> {
        Proof { start: self.start, segments: &self.segments }
    }
}
