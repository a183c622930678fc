//! The root of a set of leaves, straight from its definition and without pages.

use crate::{Digest, Error, Format, Leaf, Root, Sha256};

/// The root of `leaves`, in one pass and no more memory.
///
/// # Panics
///
/// Unless they are sorted by path.
pub fn root_of<H: Sha256>(
    format: Format,
    leaves: &[Leaf<impl AsRef<[u8]>>],
) -> Result<Root, Error> {
    assert!(leaves.is_sorted_by_key(|leaf| leaf.path), "the leaves are not sorted by path");
    Ok(Root::new(format, digest_of::<H>(format, leaves, 0)?))
}

fn digest_of<H: Sha256>(
    format: Format,
    leaves: &[Leaf<impl AsRef<[u8]>>],
    depth: usize,
) -> Result<Digest, Error> {
    match leaves {
        [] => Ok(Digest::EMPTY),
        [leaf] if format.allows_weight(leaf.weight) => Ok(format.leaf_digest::<H>(leaf)),
        [_] => Err(Error::WeightInPlainTrie),
        [first, .., last] if first.path == last.path => Err(Error::DuplicatePath),
        _ => {
            let (left, right) =
                leaves.split_at(leaves.partition_point(|leaf| !leaf.path.turns_right(depth)));
            let left = digest_of::<H>(format, left, depth + 1)?;
            let right = digest_of::<H>(format, right, depth + 1)?;
            format.inner_digest::<H>(&left, &right).ok_or(Error::SumOverflow)
        }
    }
}
