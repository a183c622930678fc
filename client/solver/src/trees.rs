//! The candidates for solutions, as they are traced from their roots down to their leaves.

use crate::{log::Origin, shape::Position};

/// The most nodes of all trees together. Only trees that hold a row twice are ever so many.
const MAX_NODES: usize = 1 << 13;

/// The bytes that tracing takes: each node, sorted, with its origin and its parents.
pub const MEMORY: usize = MAX_NODES * (4 * size_of::<Position>() + size_of::<Origin>());

/// One level of each tree, from left to right: positions in a layer, and at last leaves' indices.
pub struct Trees {
    width: usize,
    nodes: Vec<u32>,
}

impl Trees {
    /// The most pairs that [`Self::from_roots`] takes.
    pub const MAX_ROOTS: usize = MAX_NODES / 2;

    pub fn from_roots(roots: impl Iterator<Item = [Position; 2]>) -> Self {
        Self { width: 2, nodes: roots.take(Self::MAX_ROOTS).flatten().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn sorted_nodes(&self) -> Vec<Position> {
        let mut nodes = self.nodes.clone();
        nodes.sort_unstable();
        nodes
    }

    /// Replaces the rows of `layer` by what they were made of.
    ///
    /// Most trees hold a row twice, which makes them worthless. That shows within a few levels.
    pub fn descend(&mut self, layer: u32, mut origins: Vec<Origin>) {
        let parents_per_row = if layer == 0 { 1 } else { 2 };
        origins.sort_unstable_by_key(|origin| origin.row);
        let parents = |row: &Position| {
            let index = origins.binary_search_by_key(row, |origin| origin.row).ok()?;
            Some(&origins[index].parents[..parents_per_row])
        };

        let width = self.width * parents_per_row;
        let mut nodes = Vec::new();
        let mut below = Vec::with_capacity(width);
        for tree in self.nodes.chunks(self.width) {
            below.clear();
            below.extend(tree.iter().filter_map(parents).flatten());
            if below.len() == width && nodes.len() + width <= MAX_NODES {
                nodes.extend(&below);
                if has_repeats(&mut below) {
                    nodes.truncate(nodes.len() - width);
                }
            }
        }
        *self = Self { width, nodes };
    }

    /// The leaves of each tree, with subtrees swapped until each left one starts with the smaller index.
    pub fn in_solution_order(&mut self) -> impl Iterator<Item = &[u32]> {
        for height in 1..=self.width.ilog2() {
            for subtree in self.nodes.chunks_mut(1 << height) {
                let (left, right) = subtree.split_at_mut(1 << (height - 1));
                if left[0] > right[0] {
                    left.swap_with_slice(right);
                }
            }
        }
        self.nodes.chunks(self.width)
    }
}

fn has_repeats(nodes: &mut [u32]) -> bool {
    nodes.sort_unstable();
    nodes.windows(2).any(|pair| pair[0] == pair[1])
}
