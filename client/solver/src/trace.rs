//! Follows tags from a solution's root down to its leaves.

use crate::{
    archive::Tape,
    pass::Pass,
    rows::{Tag, number},
    shape::Shape,
};
use std::io;

/// One level of a solution's tree, from left to right: positions in a layer, and at last leaves' indices.
pub type Tree = Vec<u32>;

/// Takes `tree` from the top of `pass` to below its kept layers, whose tapes are in `archive`.
///
/// Most trees hold a row twice, which makes them worthless. That shows within a few levels.
pub fn descend(
    shape: Shape,
    pass: Pass,
    archive: &[Vec<Tape<'_>>],
    mut tree: Tree,
) -> io::Result<Option<Tree>> {
    for (layer, tapes) in (pass.first_kept..pass.top + 1).zip(archive).rev() {
        let mut below = Tree::with_capacity(2 * tree.len());
        for &position in &tree {
            let found = tapes.iter().find_map(|tape| tape.read(position).transpose());
            let Some(tag) = found.transpose()? else { return Ok(None) };
            if pass.layout(shape, layer).tag == Tag::Pointer {
                below.extend(shape.parents(number(&tag)));
            } else {
                below.extend(tag.chunks(shape.index_len()).map(|index| number(index) as u32));
            }
        }
        if has_repeats(&below) {
            return Ok(None);
        }
        tree = below;
    }
    Ok(Some(tree))
}

fn has_repeats(tree: &[u32]) -> bool {
    let mut sorted = tree.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}

/// Swaps subtrees until each left one starts with the smaller index.
pub fn in_solution_order(mut leaves: Tree) -> Tree {
    for height in 1..=leaves.len().ilog2() {
        for subtree in leaves.chunks_mut(1 << height) {
            let (left, right) = subtree.split_at_mut(1 << (height - 1));
            if left[0] > right[0] {
                left.swap_with_slice(right);
            }
        }
    }
    leaves
}
