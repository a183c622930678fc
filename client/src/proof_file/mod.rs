//! Trie proofs in files: Assay's JSON, and the gob of `pokt-network/smt`.
//!
//! Both are converted here, at the edge. A proof is never identified by a file's bytes.

pub mod gob;
pub mod json;

use crate::{Error, Result, data};
use assay_sum_trie::{
    Claim, CompactProof, Digest, Format, Leaf, Native, Path, Proof, Root, Witness,
};

/// Whether a proof lists its empty side nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It does.
    Full,
    /// It marks them in a mask.
    Compact,
}

impl Form {
    /// The side nodes of `proof` that this form lists.
    fn listed(self, proof: &Proof) -> impl Iterator<Item = &Digest> {
        proof.side_nodes.iter().filter(move |side| self == Self::Full || **side != Digest::EMPTY)
    }
}

/// What a user wants a proof to show. The file supplies the rest of the [`Claim`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

/// What a file says that it proves.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Subject {
    /// Gob's membership and absence proofs do not say.
    Unstated,
    Present(Leaf<Vec<u8>>),
    Absent(Path),
    /// This leaf, or that of an empty trie, answers a challenge.
    Closest(Path, Option<Leaf<Vec<u8>>>),
}

impl ProofFile {
    /// Reads JSON, or gob as raw bytes or hex, that is meant for the trie of `root`.
    pub fn parse(contents: Vec<u8>, root: Root) -> Result<Self> {
        let (proof, subject) = match data::Data::parse(contents)? {
            data::Data::Bytes(stream) => gob::read(&stream, root.format())?,
            data::Data::Json(object) => match object["gob"].as_str() {
                Some(stream) => gob::read(&data::from_hex(stream)?, root.format())?,
                None => json::read(object, root)?,
            },
        };
        Ok(Self { root, proof, subject })
    }

    /// Checks that the proof shows `statement`.
    pub fn verify(self, statement: Statement) -> Result<Witness> {
        let witness = self.into_witness(statement)?;
        witness.proof.verify::<Native>(&witness.root, &witness.claim)?;
        Ok(witness)
    }

    /// Joins `statement` and the file into a claim, refusing a file that says something else.
    pub fn into_witness(self, statement: Statement) -> Result<Witness> {
        let differs = |how: &str| Err(Error::refused("ClaimMismatch", format!("the proof {how}")));
        let claim = match (statement, self.subject) {
            (Statement::Member { path, value, weight }, Subject::Unstated) => {
                let needed = || {
                    Error::usage(
                        "Usage",
                        "a gob proof does not hold its leaf's weight; give --weight",
                    )
                };
                let implied = matches!(self.root, Root::Plain(_)).then_some(0);
                Claim::Member {
                    leaf: Leaf { path, value, weight: weight.or(implied).ok_or_else(needed)? },
                }
            }
            (
                Statement::Member { path, value, weight },
                Subject::Present(leaf) | Subject::Closest(_, Some(leaf)),
            ) => {
                if leaf.path != path {
                    return differs("is for another key");
                } else if leaf.value != value {
                    return differs("is for another value");
                } else if weight.is_some_and(|weight| weight != leaf.weight) {
                    return differs(&format!("is for the weight {}", leaf.weight));
                }
                Claim::Member { leaf }
            }
            (Statement::Absent(path), Subject::Unstated) => Claim::Absent { path },
            (Statement::Absent(path), Subject::Absent(stated)) if stated == path => {
                Claim::Absent { path }
            }
            (Statement::Absent(_), _) => return differs("is not for the absence of this key"),
            (Statement::Closest(path), Subject::Closest(stated, _)) if stated != path => {
                return differs("answers another challenge");
            }
            (Statement::Closest(path), Subject::Closest(_, leaf)) => Claim::Closest { path, leaf },
            (Statement::Closest(path), Subject::Present(leaf)) => {
                Claim::Closest { path, leaf: Some(leaf) }
            }
            (
                Statement::AtWeight(position),
                Subject::Present(leaf) | Subject::Closest(_, Some(leaf)),
            ) => Claim::AtWeight { position, leaf },
            _ => return differs("shows no leaf"),
        };
        Ok(Witness { root: self.root, claim, proof: self.proof })
    }
}

/// A proof from the side nodes that a file lists, and for a compact one its depth and mask.
fn assemble(
    format: Format,
    listed: &[Vec<u8>],
    mask: Option<(u16, Vec<u8>)>,
    other_leaf: Option<Leaf<Vec<u8>>>,
) -> Result<Proof> {
    let side_nodes: Option<Vec<_>> =
        listed.iter().map(|side| Digest::from_bytes(format, side)).collect();
    let side_nodes =
        side_nodes.ok_or_else(|| Error::malformed("a side node is not as long as the root"))?;
    Ok(match mask {
        Some((depth, empty_mask)) => {
            CompactProof { depth, empty_mask, side_nodes: listed.concat(), other_leaf }
                .expand(format)?
        }
        None => Proof { side_nodes, other_leaf },
    })
}
