//! Claims about a trie, and their verification against its root alone.

mod compact;

use crate::{Digest, Format, Leaf, MAX_DEPTH, Path, Root, Sha256};
use alloc::vec::Vec;
use codec::{Decode, DecodeWithMemTracking, Encode};
pub use compact::CompactProof;
use scale_info::TypeInfo;

/// Why a proof is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum ProofError {
    /// The proof is not in its one valid form, or has a part that its claim does not use.
    #[error("the proof is malformed, or is not of the kind claimed")]
    Malformed,
    /// The claim gives a plain trie a weight.
    #[error("a plain trie has no weights")]
    WeightInPlainTrie,
    /// The proof's sums or counts add up to more than 64 bits hold.
    #[error("the proof's sums pass 2^64 - 1")]
    SumOverflow,
    /// The claim and the proof lead to another root.
    #[error("the claim and the proof do not lead to this root")]
    RootMismatch,
    /// The leaf is in the trie, but another is closer to the path.
    #[error("another leaf is closer to the path")]
    NotClosest,
    /// The leaf is in the trie, but does not cover the position.
    #[error("the leaf does not lie at this cumulative weight")]
    NotAtWeight,
}

/// A statement about a trie. A leaf's value is as the trie stores it: usually a SHA-256.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub enum Claim {
    /// The leaf is in the trie.
    #[codec(index = 0)]
    Member {
        /// The leaf.
        leaf: Leaf<Vec<u8>>,
    },
    /// No leaf has the path.
    #[codec(index = 1)]
    Absent {
        /// The path.
        path: Path,
    },
    /// No leaf's path has a smaller XOR with `path` than that of `leaf`.
    ///
    /// This is no fair sample of a sum, since it takes no account of weights.
    #[codec(index = 2)]
    Closest {
        /// The challenge.
        path: Path,
        /// The leaf, or `None` if the trie is empty.
        leaf: Option<Leaf<Vec<u8>>>,
    },
    /// With the weights laid end to end from the left, `leaf` covers `position`.
    ///
    /// A position drawn at random below the sum picks each leaf in proportion to its weight.
    #[codec(index = 3)]
    AtWeight {
        /// The challenge, counted from 0.
        position: u64,
        /// The leaf.
        leaf: Leaf<Vec<u8>>,
    },
}

impl Claim {
    /// The leaf that is said to be in the trie.
    pub fn leaf(&self) -> Option<&Leaf<Vec<u8>>> {
        match self {
            Self::Member { leaf } | Self::AtWeight { leaf, .. } => Some(leaf),
            Self::Closest { leaf, .. } => leaf.as_ref(),
            Self::Absent { .. } => None,
        }
    }
}

/// The evidence for a [`Claim`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    /// The digests of the children not taken, deepest first, empty ones too.
    pub side_nodes: Vec<Digest>,
    /// For an absent path that ends at a leaf with another path: that leaf.
    pub other_leaf: Option<Leaf<Vec<u8>>>,
}

impl Proof {
    /// Checks that `claim` holds in the trie of `root`.
    pub fn verify<H: Sha256>(&self, root: &Root, claim: &Claim) -> Result<(), ProofError> {
        let depth = self.side_nodes.len();
        // With an empty sibling, the walk would have ended a level higher.
        if depth > MAX_DEPTH || self.side_nodes.first() == Some(&Digest::EMPTY) {
            return Err(ProofError::Malformed);
        }
        let (path, leaf) = match (claim, claim.leaf(), &self.other_leaf) {
            (_, Some(leaf), None) => (&leaf.path, Some(leaf)),
            (Claim::Absent { path }, _, None) => (path, None),
            (Claim::Absent { path }, _, Some(other))
                if (depth..MAX_DEPTH).contains(&path.shared_depth(&other.path)) =>
            {
                (path, Some(other))
            }
            (Claim::Closest { path, .. }, None, None) if depth == 0 => (path, None),
            _ => return Err(ProofError::Malformed),
        };
        if self.climb::<H>(root.format(), path, leaf)? != root.digest() {
            return Err(ProofError::RootMismatch);
        }

        match claim {
            Claim::Closest { path: wanted, .. } => {
                let is_forced = |(depth, side): (usize, &Digest)| {
                    path.turns_right(depth) == wanted.turns_right(depth) || *side == Digest::EMPTY
                };
                self.by_depth().all(is_forced).then_some(()).ok_or(ProofError::NotClosest)
            }
            Claim::AtWeight { .. } if root.format() == Format::Plain => {
                Err(ProofError::WeightInPlainTrie)
            }
            Claim::AtWeight { position, leaf } => {
                let mut to_the_left = self.by_depth().filter(|(depth, _)| path.turns_right(*depth));
                let offset =
                    to_the_left.try_fold(*position, |rest, (_, side)| rest.checked_sub(side.sum));
                offset
                    .filter(|offset| *offset < leaf.weight)
                    .map(drop)
                    .ok_or(ProofError::NotAtWeight)
            }
            Claim::Member { .. } | Claim::Absent { .. } => Ok(()),
        }
    }

    /// The digest of the root above `leaf`, or above an empty subtree.
    fn climb<H: Sha256>(
        &self,
        format: Format,
        path: &Path,
        leaf: Option<&Leaf<Vec<u8>>>,
    ) -> Result<Digest, ProofError> {
        let mut digest = match leaf {
            Some(leaf) if format.allows_weight(leaf.weight) => format.leaf_digest::<H>(leaf),
            Some(_) => return Err(ProofError::WeightInPlainTrie),
            None => Digest::EMPTY,
        };
        for (depth, side) in self.by_depth() {
            let (left, right) =
                if path.turns_right(depth) { (side, &digest) } else { (&digest, side) };
            digest = format.inner_digest::<H>(left, right).ok_or(ProofError::SumOverflow)?;
        }
        Ok(digest)
    }

    /// Each side node with the depth of its parent, deepest first.
    fn by_depth(&self) -> impl Iterator<Item = (usize, &Digest)> {
        (0..self.side_nodes.len()).rev().zip(&self.side_nodes)
    }
}
