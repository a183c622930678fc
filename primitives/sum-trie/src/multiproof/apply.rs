//! Applies a batch to the nodes of its multiproof. It takes no memory but the stack.

use super::{
    Multiproof, MultiproofError,
    encoding::{OnPath, Reader, Sibling},
    listed_order,
};
use crate::{
    Change, Error, Format, Meter, Node, Root, Sha256, Step,
    rules::{apply_without_descending, digest_of, join, pushed_down, split},
    store::spend,
    trie::branching,
};
use core::marker::PhantomData;

/// A multiproof and its batch, which only [`Multiproof::verify`] can construct.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct VerifiedMultiproof<'a> {
    pub(super) multiproof: &'a Multiproof,
    pub(super) changes: &'a [Change],
}

impl VerifiedMultiproof<'_> {
    /// The root after the batch. Each node that is visited, and each other hash, is one [`Step::Node`].
    pub fn apply<H: Sha256>(self, meter: &mut impl Meter) -> Result<Root, MultiproofError> {
        let Multiproof { root, nodes } = self.multiproof;
        if self.changes.is_empty() {
            return Ok(*root);
        }
        let format = root.format();
        let reader = Reader { format, unread: nodes };
        let top = Update { reader, meter, hasher: PhantomData::<H> }.on_path(0, self.changes)?;
        Ok(Root::new(format, digest_of::<H>(format, meter, &top)?))
    }
}

/// A bare digest passes for an inner node. That does no harm, since it is never left alone.
pub(super) fn node_of<H: Sha256>(
    format: Format,
    meter: &mut impl Meter,
    sibling: Sibling,
) -> Result<Node, MultiproofError> {
    match sibling {
        Sibling::Empty => Ok(Node::Empty),
        Sibling::Digest(digest) => Ok(Node::Inner(digest)),
        Sibling::Leaf(leaf) => Ok(Node::Leaf(leaf)),
        Sibling::Inner([left, right]) => {
            spend(meter, Step::Node)?;
            let digest = format.inner_digest::<H>(&left, &right);
            digest.map(Node::Inner).ok_or(MultiproofError::Malformed)
        }
    }
}

struct Update<'a, H, M> {
    reader: Reader<'a>,
    meter: &'a mut M,
    hasher: PhantomData<H>,
}

impl<H: Sha256, M: Meter> Update<'_, H, M> {
    /// What `changes` make of the next node of the multiproof.
    fn on_path(&mut self, depth: usize, changes: &[Change]) -> Result<Node, MultiproofError> {
        let format = self.reader.format;
        if let OnPath::End(node) = self.reader.on_path(changes)? {
            return Ok(self.grow(node, depth, changes)?);
        }
        spend(self.meter, Step::Node)?;
        let sides = split(changes, branching(depth)?);
        let mut children = [Node::Empty; 2];
        for side in listed_order(&sides) {
            children[side] = match sides[side] {
                [] => node_of::<H>(format, self.meter, self.reader.sibling()?)?,
                changes => self.on_path(depth + 1, changes)?,
            };
        }
        Ok(join::<H>(format, self.meter, &children)?)
    }

    /// What `changes` make of a leaf, or of no leaf.
    fn grow(&mut self, node: Node, depth: usize, changes: &[Change]) -> Result<Node, Error> {
        if let Some(changed) = apply_without_descending(node, changes)? {
            return Ok(changed);
        }
        let depth = branching(depth)?;
        spend(self.meter, Step::Node)?;
        let mut children = pushed_down(node, depth);
        for (child, changes) in children.iter_mut().zip(split(changes, depth)) {
            *child = self.grow(*child, depth + 1, changes)?;
        }
        join::<H>(self.reader.format, self.meter, &children)
    }
}
