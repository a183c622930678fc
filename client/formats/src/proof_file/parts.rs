//! What both encodings of a proof have in common.

use crate::error::{Error, Result};
use assay_sum_trie::{CompactProof, Digest, Format, Leaf, Path, Proof};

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
    pub(super) fn listed(self, proof: &Proof) -> impl Iterator<Item = &Digest> {
        proof.side_nodes.iter().filter(move |side| self == Self::Full || **side != Digest::EMPTY)
    }
}

/// What a file says that it proves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Gob's membership and absence proofs do not say.
    Unstated,
    Present(Leaf<Vec<u8>>),
    Absent(Path),
    /// This leaf, or that of an empty trie, answers a challenge.
    Closest(Path, Option<Leaf<Vec<u8>>>),
}

/// A proof from the side nodes that a file lists, and for a compact one its depth and mask.
pub fn assemble(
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
