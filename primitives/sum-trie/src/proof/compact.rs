//! Proofs without their empty side nodes: the one form that a chain accepts.

use crate::{Digest, Format, Leaf, MAX_DEPTH, Proof, ProofError};
use alloc::{vec, vec::Vec};
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

/// A [`Proof`] whose empty side nodes are each one bit. Every proof has exactly one such form.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct CompactProof {
    /// The number of side nodes, empty ones too.
    pub depth: u16,
    /// One bit a side node, from the top of the first byte: 1 if it is empty. Spare bits are 0.
    pub empty_mask: Vec<u8>,
    /// The bytes of the other side nodes, deepest first.
    pub side_nodes: Vec<u8>,
    /// As [`Proof::other_leaf`].
    pub other_leaf: Option<Leaf<Vec<u8>>>,
}

impl Proof {
    /// The compact form, for a trie of `format`. A proof too deep to be valid stays invalid.
    pub fn compact(self, format: Format) -> CompactProof {
        let mut side_nodes = Vec::new();
        for side in self.side_nodes.iter().filter(|side| **side != Digest::EMPTY) {
            side_nodes.extend_from_slice(&side.to_array()[..format.digest_len()]);
        }
        let depth = self.side_nodes.len().try_into().unwrap_or(u16::MAX);
        CompactProof {
            depth,
            empty_mask: self.empty_mask(),
            side_nodes,
            other_leaf: self.other_leaf,
        }
    }

    /// The compact form's mask, with a 1 for each empty side node.
    pub fn empty_mask(&self) -> Vec<u8> {
        let mut mask = vec![0; self.side_nodes.len().div_ceil(8)];
        for (index, side) in self.side_nodes.iter().enumerate() {
            if *side == Digest::EMPTY {
                mask[index / 8] |= 0x80 >> (index % 8);
            }
        }
        mask
    }
}

impl CompactProof {
    /// The full form, for a trie of `format`. Anything that [`Proof::compact`] would not write is rejected.
    pub fn expand(self, format: Format) -> Result<Proof, ProofError> {
        let depth = usize::from(self.depth);
        if depth > MAX_DEPTH || self.empty_mask.len() != depth.div_ceil(8) {
            return Err(ProofError::Malformed);
        }
        let is_marked = |index: usize| self.empty_mask[index / 8] & (0x80 >> (index % 8)) != 0;
        let mut listed = self.side_nodes.chunks(format.digest_len());
        let mut side_nodes = Vec::with_capacity(depth);
        for index in 0..depth {
            side_nodes.push(if is_marked(index) {
                Digest::EMPTY
            } else {
                let digest = listed.next().and_then(|bytes| Digest::from_bytes(format, bytes));
                digest.filter(|digest| *digest != Digest::EMPTY).ok_or(ProofError::Malformed)?
            });
        }
        if listed.next().is_some() || (depth..8 * self.empty_mask.len()).any(is_marked) {
            return Err(ProofError::Malformed);
        }
        Ok(Proof { side_nodes, other_leaf: self.other_leaf })
    }
}
