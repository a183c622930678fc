//! Trie proofs in files: Assay's JSON, and the gob of `pokt-network/smt`.
//!
//! Both are converted here, at the edge. A proof is never identified by a file's bytes.

pub mod gob;
pub mod json;
mod parts;

use crate::{
    data::{Data, from_hex},
    error::{Error, Mismatch, Result},
    text,
};
use assay_sum_trie::{Claim, Leaf, Native, Path, Proof, ProvenClaim, Root};
use base64::prelude::{BASE64_STANDARD, Engine};
pub use parts::Form;
use parts::Subject;

/// What a user wants a proof to show. The file supplies the rest of the [`Claim`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// The trie stores `value` at `path`, and with `weight` if that is given.
    Member {
        /// The key's path.
        path: Path,
        /// The value as the trie stores it: usually its SHA-256.
        value: Vec<u8>,
        /// The leaf's weight.
        weight: Option<u64>,
    },
    /// No leaf has this path.
    Absent(Path),
    /// The file's leaf is the closest to this path.
    Closest(Path),
    /// The file's leaf covers this cumulative weight.
    AtWeight(u64),
}

/// A proof as a file has it, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofFile {
    root: Root,
    proof: Proof,
    subject: Subject,
}

impl ProofFile {
    /// Reads JSON, or gob as raw bytes, hex or base64, that is meant for the trie of `root`.
    pub fn parse(contents: Vec<u8>, root: Root) -> Result<Self> {
        let in_base64 = text::from_bytes(&contents).ok().and_then(|text| gob_in_base64(&text));
        let data = in_base64.map_or_else(|| Data::parse(contents), |it| Ok(Data::Bytes(it)))?;
        let (proof, subject) = match data {
            Data::Bytes(stream) => gob::read(&stream, root.format())?,
            Data::Json(value) => match value.get("gob").unwrap_or(&value).as_str() {
                Some(text) => {
                    let stream = gob_in_base64(text).map_or_else(|| from_hex(text), Ok)?;
                    gob::read(&stream, root.format())?
                }
                None => json::read(value, root)?,
            },
        };
        Ok(Self { root, proof, subject })
    }

    /// Checks that the proof shows `statement`.
    pub fn verify(self, statement: Statement) -> Result<ProvenClaim> {
        let witness = self.into_witness(statement)?;
        witness.proof.verify::<Native>(&witness.root, &witness.claim)?;
        Ok(witness)
    }

    /// Joins `statement` and the file into a claim, rejecting a file that says something else.
    pub fn into_witness(self, statement: Statement) -> Result<ProvenClaim> {
        let differs = |how| Err(Error::ClaimMismatch(how));
        let claim = match (statement, self.subject) {
            (Statement::Member { path, value, weight }, Subject::Unstated) => {
                let implied = matches!(self.root, Root::Plain(_)).then_some(0);
                let weight = weight.or(implied).ok_or(Error::WeightNeeded)?;
                Claim::Member { leaf: Leaf { path, value, weight } }
            }
            (
                Statement::Member { path, value, weight },
                Subject::Present(leaf) | Subject::Closest(_, Some(leaf)),
            ) => {
                if leaf.path != path {
                    return differs(Mismatch::Key);
                } else if leaf.value != value {
                    return differs(Mismatch::Value);
                } else if weight.is_some_and(|weight| weight != leaf.weight) {
                    return differs(Mismatch::Weight(leaf.weight));
                }
                Claim::Member { leaf }
            }
            (Statement::Absent(path), Subject::Unstated) => Claim::Absent { path },
            (Statement::Absent(path), Subject::Absent(stated)) if stated == path => {
                Claim::Absent { path }
            }
            (Statement::Absent(_), _) => return differs(Mismatch::Absence),
            (Statement::Closest(path), Subject::Closest(stated, _)) if stated != path => {
                return differs(Mismatch::Challenge);
            }
            (Statement::Closest(path), Subject::Closest(_, leaf)) => Claim::Closest { path, leaf },
            (Statement::Closest(path), Subject::Present(leaf)) => {
                Claim::Closest { path, leaf: Some(leaf) }
            }
            (
                Statement::AtWeight(position),
                Subject::Present(leaf) | Subject::Closest(_, Some(leaf)),
            ) => Claim::AtWeight { position, leaf },
            _ => return differs(Mismatch::NoLeaf),
        };
        Ok(ProvenClaim { root: self.root, claim, proof: self.proof })
    }
}

/// Go's JSON spells bytes in base64. So does some hex, which the name of the gob's type tells apart.
fn gob_in_base64(text: &str) -> Option<Vec<u8>> {
    const TYPE_NAME_START: &[u8] = b"Sparse";
    let stream = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).ok()?;
    stream.windows(TYPE_NAME_START.len()).any(|word| word == TYPE_NAME_START).then_some(stream)
}
