//! Lists a trie's leaves.

use crate::{Error, Leaf, Node, PageStore, Trie, position::Position};

impl Trie {
    /// Shows `visit` every leaf, from left to right. It holds only the pages of one path at a time.
    pub fn for_each_leaf(
        &self,
        store: &impl PageStore,
        mut visit: impl FnMut(Leaf),
    ) -> Result<(), Error> {
        visit_leaves(store, self.top, &Position::top(self.format), &mut visit)
    }
}

fn visit_leaves(
    store: &impl PageStore,
    node: Node,
    position: &Position<'_>,
    visit: &mut impl FnMut(Leaf),
) -> Result<(), Error> {
    if !matches!(node, Node::Inner(_)) {
        node.leaf().into_iter().for_each(visit);
        return Ok(());
    }
    position.with_children(store, |children| {
        children.iter().try_for_each(|(child, below)| visit_leaves(store, *child, below, visit))
    })
}
