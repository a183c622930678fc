//! Makes a multiproof from pages.

use super::{Multiproof, encoding::Writer, ends_empty, listed_order};
use crate::{
    Batch, Change, Error, Node, PageStore, Sha256, Trie, position::Position, rules::split,
};
use alloc::vec::Vec;
use core::marker::PhantomData;

impl Trie {
    /// The multiproof that `batch` needs. It has no nodes if the batch has no changes.
    pub fn multiproof<H: Sha256>(
        &self,
        store: &impl PageStore,
        batch: &Batch,
    ) -> Result<Multiproof, Error> {
        let writer = Writer { format: self.format, bytes: Vec::new() };
        let mut prover = Prover { store, writer, hasher: PhantomData::<H> };
        if !batch.changes().is_empty() {
            prover.on_path(self.top, &Position::top(self.format), batch.changes())?;
        }
        Ok(Multiproof { root: self.root::<H>(), nodes: prover.writer.bytes })
    }
}

struct Prover<'a, H, S> {
    store: &'a S,
    writer: Writer,
    hasher: PhantomData<H>,
}

impl<H: Sha256, S: PageStore> Prover<'_, H, S> {
    /// Lists what `changes` touch under `node`, and tells whether they leave no leaf there.
    fn on_path(
        &mut self,
        node: Node,
        position: &Position<'_>,
        changes: &[Change],
    ) -> Result<bool, Error> {
        self.writer.on_path(node, changes);
        if !matches!(node, Node::Inner(_)) {
            return Ok(ends_empty(node, changes));
        }
        position.with_children(self.store, |children| {
            let sides = split(changes, position.depth());
            let [first, second] = listed_order(&sides);
            let (child, below) = &children[first];
            let first_ends_empty = self.on_path(*child, below, sides[first])?;
            let (child, below) = &children[second];
            let second_ends_empty = if sides[second].is_empty() {
                self.sibling(*child, below, first_ends_empty)?;
                *child == Node::Empty
            } else {
                self.on_path(*child, below, sides[second])?
            };
            Ok(first_ends_empty && second_ends_empty)
        })
    }

    fn sibling(
        &mut self,
        node: Node,
        position: &Position<'_>,
        is_left_alone: bool,
    ) -> Result<(), Error> {
        let format = self.writer.format;
        match node {
            Node::Leaf(leaf) if is_left_alone => self.writer.leaf(&leaf),
            Node::Inner(_) if is_left_alone => {
                let digests = position.with_children(self.store, |children| {
                    Ok(children.map(|(child, _)| child.digest::<H>(format)))
                })?;
                self.writer.inner(&digests);
            }
            _ => self.writer.digest(&node.digest::<H>(format)),
        }
        Ok(())
    }
}
