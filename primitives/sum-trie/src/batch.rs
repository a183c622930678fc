//! Changes that apply together or not at all.

use crate::{Error, Leaf, Path};
use alloc::{vec, vec::Vec};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// A change to one leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum Change {
    /// Inserts or replaces a leaf. A weight of 0 deletes nothing.
    #[codec(index = 0)]
    Set(Leaf),
    /// Removes a leaf, which must exist.
    #[codec(index = 1)]
    Remove(Path),
}

impl Change {
    /// The path that it changes.
    pub fn path(&self) -> &Path {
        match self {
            Self::Set(Leaf { path, .. }) | Self::Remove(path) => path,
        }
    }
}

/// Changes to distinct paths, from left to right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch(Vec<Change>);

impl Batch {
    /// Takes changes in any order.
    pub fn new(mut changes: Vec<Change>) -> Result<Self, Error> {
        changes.sort_unstable_by(|a, b| a.path().cmp(b.path()));
        if changes.is_sorted_by(|a, b| a.path() != b.path()) {
            Ok(Self(changes))
        } else {
            Err(Error::DuplicatePath)
        }
    }

    /// One change.
    pub fn single(change: Change) -> Self {
        Self(vec![change])
    }

    /// The changes, from left to right.
    pub fn changes(&self) -> &[Change] {
        &self.0
    }
}
