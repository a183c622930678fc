//! Digests and roots, and the preimages that they are hashed from.

use crate::{Leaf, Sha256};
use alloc::vec::Vec;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

const LEAF_TAG: u8 = 0;
const INNER_TAG: u8 = 1;
const HASH_LEN: usize = 32;
const TOTALS_LEN: usize = 16;

/// A kind of trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum Format {
    /// Each leaf has a weight, and each digest states the sum and the count of the leaves under it.
    #[codec(index = 0)]
    Sum,
    /// Leaves have no weights, and a digest is a bare hash.
    #[codec(index = 1)]
    Plain,
}

impl Format {
    /// The bytes in a digest.
    pub const fn digest_len(self) -> usize {
        match self {
            Self::Sum => HASH_LEN + TOTALS_LEN,
            Self::Plain => HASH_LEN,
        }
    }

    /// Whether a leaf may have `weight`: in a plain trie, only 0.
    pub fn allows_weight(self, weight: u64) -> bool {
        self == Self::Sum || weight == 0
    }

    /// The digest of `leaf`.
    #[inline]
    pub fn leaf_digest<H: Sha256>(self, leaf: &Leaf<impl AsRef<[u8]>>) -> Digest {
        let totals = self.leaf_totals(leaf.weight);
        let value = leaf.value.as_ref();
        // A value hash, the usual case, needs no allocation.
        let hash = if value.len() == HASH_LEN {
            let mut preimage = [LEAF_TAG; 65 + TOTALS_LEN];
            preimage[1..33].copy_from_slice(&leaf.path.0);
            preimage[33..65].copy_from_slice(value);
            preimage[65..].copy_from_slice(&totals.to_array()[HASH_LEN..]);
            H::hash(&preimage[..33 + self.digest_len()])
        } else {
            H::hash(&self.leaf_preimage(leaf))
        };
        Digest { hash, ..totals }
    }

    /// The bytes that `leaf` is hashed as.
    pub fn leaf_preimage(self, leaf: &Leaf<impl AsRef<[u8]>>) -> Vec<u8> {
        let totals = &self.leaf_totals(leaf.weight).to_array()[HASH_LEN..self.digest_len()];
        [&[LEAF_TAG], &leaf.path.0[..], leaf.value.as_ref(), totals].concat()
    }

    /// The leaf that is hashed as `preimage`, if any is.
    pub fn leaf_from_preimage(self, preimage: &[u8]) -> Option<Leaf<Vec<u8>>> {
        let (path, payload) = preimage.strip_prefix(&[LEAF_TAG])?.split_first_chunk()?;
        let (value, weight) = match self {
            Self::Plain => (payload, 0),
            Self::Sum => {
                let (value, weight) =
                    payload.strip_suffix(&1_u64.to_be_bytes())?.split_last_chunk()?;
                (value, u64::from_be_bytes(*weight))
            }
        };
        Some(Leaf { path: crate::Path(*path), value: value.to_vec(), weight })
    }

    /// The digest of the parent of `left` and `right`. `None` if its sum or count overflows.
    #[inline]
    pub fn inner_digest<H: Sha256>(self, left: &Digest, right: &Digest) -> Option<Digest> {
        let totals = Digest {
            sum: left.sum.checked_add(right.sum)?,
            count: left.count.checked_add(right.count)?,
            ..Digest::EMPTY
        };
        let mut preimage = [INNER_TAG; 97 + TOTALS_LEN];
        let hash = match self {
            Self::Sum => {
                preimage[1..49].copy_from_slice(&left.to_array());
                preimage[49..97].copy_from_slice(&right.to_array());
                preimage[97..].copy_from_slice(&totals.to_array()[HASH_LEN..]);
                H::hash(&preimage)
            }
            Self::Plain => {
                preimage[1..33].copy_from_slice(&left.hash);
                preimage[33..65].copy_from_slice(&right.hash);
                H::hash(&preimage[..65])
            }
        };
        Some(Digest { hash, ..totals })
    }

    fn leaf_totals(self, weight: u64) -> Digest {
        match self {
            Self::Sum => Digest { sum: weight, count: 1, ..Digest::EMPTY },
            Self::Plain => Digest::EMPTY,
        }
    }
}

/// What a node commits to. In a plain trie, the sum and the count are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Digest {
    /// The hash of the node's preimage.
    pub hash: [u8; 32],
    /// The total weight of the leaves under the node.
    pub sum: u64,
    /// The number of leaves under the node.
    pub count: u64,
}

impl Digest {
    /// The digest of a subtree without leaves.
    pub const EMPTY: Self = Self { hash: [0; 32], sum: 0, count: 0 };

    /// Reads exactly one digest of `format`.
    #[inline]
    pub fn from_bytes(format: Format, bytes: &[u8]) -> Option<Self> {
        let (hash, totals) = bytes.split_first_chunk()?;
        let (sum, count) = match (format, totals.as_chunks()) {
            (Format::Sum, ([sum, count], [])) => {
                (u64::from_be_bytes(*sum), u64::from_be_bytes(*count))
            }
            (Format::Plain, ([], [])) => (0, 0),
            _ => return None,
        };
        Some(Self { hash: *hash, sum, count })
    }

    /// The digest as `format` writes it.
    pub fn to_bytes(self, format: Format) -> Vec<u8> {
        self.to_array()[..format.digest_len()].to_vec()
    }

    /// The bytes of a sum digest, which start with those of a plain one.
    #[inline]
    pub fn to_array(self) -> [u8; HASH_LEN + TOTALS_LEN] {
        let mut bytes = [0; HASH_LEN + TOTALS_LEN];
        bytes[..32].copy_from_slice(&self.hash);
        bytes[32..40].copy_from_slice(&self.sum.to_be_bytes());
        bytes[40..].copy_from_slice(&self.count.to_be_bytes());
        bytes
    }
}

/// The digest of a whole trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum Root {
    /// Of a sum trie.
    #[codec(index = 0)]
    Sum(Digest),
    /// Of a plain trie.
    #[codec(index = 1)]
    Plain([u8; 32]),
}

impl Root {
    pub(crate) fn new(format: Format, digest: Digest) -> Self {
        match format {
            Format::Sum => Self::Sum(digest),
            Format::Plain => Self::Plain(digest.hash),
        }
    }

    /// Reads the 48 bytes of a sum trie's root, or the 32 of a plain one's.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let read = |format| Some(Self::new(format, Digest::from_bytes(format, bytes)?));
        read(Format::Sum).or_else(|| read(Format::Plain))
    }

    /// The root's 48 or 32 bytes.
    pub fn to_bytes(self) -> Vec<u8> {
        self.digest().to_bytes(self.format())
    }

    /// The kind of trie.
    pub fn format(&self) -> Format {
        match self {
            Self::Sum(_) => Format::Sum,
            Self::Plain(_) => Format::Plain,
        }
    }

    /// The digest of the top node.
    pub fn digest(&self) -> Digest {
        match *self {
            Self::Sum(digest) => digest,
            Self::Plain(hash) => Digest { hash, ..Digest::EMPTY },
        }
    }
}
