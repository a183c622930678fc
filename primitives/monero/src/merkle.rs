//! A block's tree hash, and its branches.
//!
//! The transactions' hashes are joined as in Monero's [`tree-hash.c`](https://github.com/monero-project/monero/blob/v0.18.3.4/src/crypto/tree-hash.c).
//!
//! The first leaves wait while the others are paired, which leaves a power of two. So the count of leaves fixes each
//! one's depth.

use crate::wire::keccak;
use alloc::vec::Vec;
use assay_header_chain::{Error, Hash};

/// The root over `hashes`, of which there is at least one.
pub(crate) fn tree_hash(mut hashes: Vec<Hash>) -> Hash {
    while hashes.len() > 1 {
        hashes = parents_in_tree(hashes);
    }
    hashes[0]
}

/// The level above `hashes` in a tree hash. The last ones are paired, so that a power of two is left.
fn parents_in_tree(mut hashes: Vec<Hash>) -> Vec<Hash> {
    let unpaired = hashes.len().next_power_of_two() - hashes.len();
    let paired = hashes.split_off(unpaired.min(hashes.len()));
    hashes.extend(paired.as_chunks().0.iter().map(|[left, right]| keccak(&[left, right])));
    hashes
}

/// The siblings of the transaction at `index` among `txids`, from the leaves up.
pub fn branch(txids: &[Hash], mut index: usize) -> Option<Vec<Hash>> {
    txids.get(index)?;
    let mut level = txids.to_vec();
    let mut siblings = Vec::new();
    while level.len() > 1 {
        let waiting = level.len().next_power_of_two() - level.len();
        if let Some(among_paired) = index.checked_sub(waiting) {
            siblings.push(level[waiting + (among_paired ^ 1)]);
            index = waiting + among_paired / 2;
        }
        level = parents_in_tree(level);
    }
    Some(siblings)
}

/// The root that `siblings` lead to from `txid`, in a block of `count` transactions.
pub fn root(txid: Hash, index: u32, count: u64, siblings: &[Hash]) -> Result<Hash, Error> {
    let index = u64::from(index);
    let width = count.checked_next_power_of_two().filter(|_| index < count);
    let width = width.ok_or(Error::WrongBranch)?;
    let waiting = width - count;
    let (mut position, depth) =
        if index < waiting { (index, width.ilog2() - 1) } else { (index + waiting, width.ilog2()) };
    if siblings.len() != depth as usize {
        return Err(Error::WrongBranch);
    }

    let mut node = txid;
    for sibling in siblings {
        let is_right_child = position % 2 == 1;
        node = if is_right_child { keccak(&[sibling, &node]) } else { keccak(&[&node, sibling]) };
        position /= 2;
    }
    Ok(node)
}
