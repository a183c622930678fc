//! The tree of a block's transactions. A last node without a sibling pairs with itself.

use crate::wire::{double_sha256, reversed};
use alloc::vec::Vec;
use assay_header_chain::{Error, Hash};

/// The siblings of the transaction at `index` among `txids`, from the leaves up.
pub fn branch(txids: &[Hash], mut index: usize) -> Option<Vec<Hash>> {
    let mut level: Vec<_> = txids.iter().copied().map(reversed).collect();
    level.get(index)?;
    let mut siblings = Vec::new();
    while level.len() > 1 {
        siblings.push(*level.get(index ^ 1).unwrap_or(&level[index]));
        level = level.chunks(2).map(|pair| parent(&pair[0], &pair[pair.len() - 1])).collect();
        index /= 2;
    }
    Some(siblings)
}

/// The root that `siblings` lead to from `txid`. That must come from a transaction, or it could be an inner node.
pub fn root(txid: Hash, mut index: u32, siblings: &[Hash]) -> Result<Hash, Error> {
    let mut node = reversed(txid);
    for sibling in siblings {
        let is_right_child = index % 2 == 1;
        // Only a left child pairs with itself. The copy on its right is not in the block.
        if is_right_child && node == *sibling {
            return Err(Error::WrongBranch);
        }
        node = if is_right_child { parent(sibling, &node) } else { parent(&node, sibling) };
        index /= 2;
    }
    if index == 0 { Ok(node) } else { Err(Error::WrongBranch) }
}

fn parent(left: &Hash, right: &Hash) -> Hash {
    double_sha256([*left, *right].as_flattened())
}
