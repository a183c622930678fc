//! Leaves and the nodes above them.

use crate::{Digest, Format, Native, Path, Sha256};
use alloc::vec::Vec;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// The SHA-256 of a value.
pub type ValueHash = [u8; 32];

/// An entry of a trie.
///
/// The tries kept here store a [`ValueHash`]. A foreign trie may store the value itself, so proofs
/// speak of a `Leaf<Vec<u8>>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Leaf<Value = ValueHash> {
    /// Its path.
    pub path: Path,
    /// The value as the trie stores it.
    pub value: Value,
    /// Its part of the sum; 0 in a plain trie.
    pub weight: u64,
}

impl Leaf {
    /// The leaf that holds `value` under `key`.
    pub fn hashed(key: &[u8], value: &[u8], weight: u64) -> Self {
        Self { path: Path::of(key), value: Native::hash(value), weight }
    }
}

impl From<Leaf> for Leaf<Vec<u8>> {
    fn from(leaf: Leaf) -> Self {
        Self { path: leaf.path, value: leaf.value.to_vec(), weight: leaf.weight }
    }
}

/// The top of a subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub enum Node {
    /// It has no leaf.
    #[codec(index = 0)]
    Empty,
    /// It has one leaf.
    #[codec(index = 1)]
    Leaf(Leaf),
    /// It has two leaves or more.
    #[codec(index = 2)]
    Inner(Digest),
}

impl Node {
    pub(crate) fn leaf(self) -> Option<Leaf> {
        if let Self::Leaf(leaf) = self { Some(leaf) } else { None }
    }

    pub(crate) fn digest<H: Sha256>(&self, format: Format) -> Digest {
        match self {
            Self::Empty => Digest::EMPTY,
            Self::Leaf(leaf) => format.leaf_digest::<H>(leaf),
            Self::Inner(digest) => *digest,
        }
    }
}
