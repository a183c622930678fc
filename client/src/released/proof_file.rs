//! Trie proofs in files.

use crate::Result;
use assay_formats::proof_file;
use assay_sum_trie::{Root, Witness};
pub use proof_file::{Form, Statement, gob, json};

/// See [`proof_file::ProofFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofFile(proof_file::ProofFile);

impl ProofFile {
    /// See [`proof_file::ProofFile::parse`].
    pub fn parse(contents: Vec<u8>, root: Root) -> Result<Self> {
        Ok(Self(proof_file::ProofFile::parse(contents, root)?))
    }

    /// See [`proof_file::ProofFile::verify`].
    pub fn verify(self, statement: Statement) -> Result<Witness> {
        Ok(self.0.verify(statement)?)
    }

    /// See [`proof_file::ProofFile::into_witness`].
    pub fn into_witness(self, statement: Statement) -> Result<Witness> {
        Ok(self.0.into_witness(statement)?)
    }
}
