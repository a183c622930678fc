//! Multiproofs: all that a batch needs of a trie, for someone who has only its root.
//!
//! A multiproof lists the nodes on the paths of the changes, and their siblings. It goes down from the
//! top, and at each branch it takes the left side first, unless only the right one has changes.
//!
//! An update raises a sibling that is left alone only if it is a leaf. A bare digest does not show which it
//! is, so such a sibling comes with its preimage, and no other sibling does.

mod apply;
mod encoding;
mod prove;
mod verify;

use crate::{Batch, Change, Error, Native, Node, Root, Tally};
use alloc::vec::Vec;
pub use apply::VerifiedMultiproof;

/// The nodes that one batch touches. A trie and a batch have exactly one.
///
/// ```
/// use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Native, Unmetered};
///
/// let mut trie = MemoryTrie::new(Format::Sum);
/// let batch = Batch::single(Change::Set(Leaf::hashed(b"alice", b"savings", 250)));
/// let multiproof = trie.head().multiproof::<Native>(&trie, &batch)?;
///
/// let verified = multiproof.verify::<Native>(&trie.root(), &batch, &mut Unmetered)?;
/// let root = verified.apply::<Native>(&mut Unmetered)?;
/// trie.apply(&batch)?;
/// assert_eq!(root, trie.root());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Multiproof {
    /// The root that it was made for.
    pub root: Root,
    /// The encoded nodes.
    pub nodes: Vec<u8>,
}

impl Multiproof {
    /// Verifies this against its own root and applies `batch`, as a chain would. Returns the new root and the steps.
    pub fn rehearse(&self, batch: &Batch) -> Result<(Root, u64), MultiproofError> {
        let mut steps = Tally::default();
        let verified = self.verify::<Native>(&self.root, batch, &mut steps)?;
        Ok((verified.apply::<Native>(&mut steps)?, steps.nodes))
    }
}

/// Why a multiproof, or its batch, is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MultiproofError {
    /// It was made for another root.
    #[error("the witness was made for another root")]
    Stale,
    /// It ends before all of its nodes.
    #[error("the witness is cut short")]
    Short,
    /// It has bytes after its last node.
    #[error("the witness has bytes after its last node")]
    Padded,
    /// It is not in its one valid form.
    #[error("the witness is malformed")]
    Malformed,
    /// Its nodes lead to another root than it states.
    #[error("the witness does not lead to its root")]
    RootMismatch,
    /// The batch cannot be applied, or the work passes its budget.
    #[error(transparent)]
    Trie(#[from] Error),
}

/// The sides of a branch in the order in which they are listed. The first has changes.
fn listed_order(sides: &[&[Change]; 2]) -> [usize; 2] {
    if sides[0].is_empty() { [1, 0] } else { [0, 1] }
}

/// Whether `changes` leave no leaf in the place of `node`, which is not inner.
fn ends_empty(node: Node, changes: &[Change]) -> bool {
    let only_removes = changes.iter().all(|change| matches!(change, Change::Remove(_)));
    only_removes && node.leaf().is_none_or(|leaf| changes.contains(&Change::Remove(leaf.path)))
}
