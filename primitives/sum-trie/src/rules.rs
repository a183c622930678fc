//! What an update does at one node, whether pages or a multiproof supply the nodes.

use crate::{Change, Digest, Error, Format, Meter, Node, Sha256, Step, store::spend};

pub fn check_weights(format: Format, changes: &[Change]) -> Result<(), Error> {
    let fits = |change: &Change| match change {
        Change::Set(leaf) => format.allows_weight(leaf.weight),
        Change::Remove(_) => true,
    };
    changes.iter().all(fits).then_some(()).ok_or(Error::WeightInPlainTrie)
}

/// What `changes` make of `node`, if that can be told without looking further down.
#[inline]
pub fn apply_without_descending(node: Node, changes: &[Change]) -> Result<Option<Node>, Error> {
    let change = match changes {
        [] => return Ok(Some(node)),
        [only] => only,
        _ => return Ok(None),
    };
    let is_in_the_way = matches!(node, Node::Leaf(leaf) if leaf.path != *change.path());
    match (node, change) {
        (Node::Inner(_), _) => Ok(None),
        (_, Change::Set(leaf)) => Ok((!is_in_the_way).then_some(Node::Leaf(*leaf))),
        (Node::Leaf(_), Change::Remove(_)) if !is_in_the_way => Ok(Some(Node::Empty)),
        (_, Change::Remove(_)) => Err(Error::LeafNotFound),
    }
}

/// The changes that go left at `depth`, and those that go right.
#[inline]
pub fn split(changes: &[Change], depth: usize) -> [&[Change]; 2] {
    let going_left = changes.partition_point(|change| !change.path().turns_right(depth));
    changes.split_at(going_left).into()
}

/// The children that stand for a leaf, or for no leaf, when more leaves come below it.
#[inline]
pub fn pushed_down(node: Node, depth: usize) -> [Node; 2] {
    match node {
        Node::Leaf(leaf) if leaf.path.turns_right(depth) => [Node::Empty, node],
        _ => [node, Node::Empty],
    }
}

/// The parent of `children`. A leaf that is left alone rises.
#[inline]
pub fn join<H: Sha256>(
    format: Format,
    meter: &mut impl Meter,
    children: &[Node; 2],
) -> Result<Node, Error> {
    if let [Node::Empty, only @ (Node::Empty | Node::Leaf(_))]
    | [only @ Node::Leaf(_), Node::Empty] = children
    {
        return Ok(*only);
    }
    let left = digest_of::<H>(format, meter, &children[0])?;
    let right = digest_of::<H>(format, meter, &children[1])?;
    format.inner_digest::<H>(&left, &right).map(Node::Inner).ok_or(Error::SumOverflow)
}

/// Only a leaf's digest takes a hash.
#[inline]
pub fn digest_of<H: Sha256>(
    format: Format,
    meter: &mut impl Meter,
    node: &Node,
) -> Result<Digest, Error> {
    if let Node::Leaf(_) = node {
        spend(meter, Step::Node)?;
    }
    Ok(node.digest::<H>(format))
}
