//! The root of a set of leaves, straight from its definition and without pages.

use crate::{Digest, Error, Format, Leaf, Root, Sha256};

/// The root of `leaves`, in one pass and no more memory. With `std`, many leaves are hashed on all cores.
///
/// # Panics
///
/// Unless they are sorted by path.
pub fn root_of<H: Sha256>(
    format: Format,
    leaves: &[Leaf<impl AsRef<[u8]> + Sync>],
) -> Result<Root, Error> {
    assert!(leaves.is_sorted_by_key(|leaf| leaf.path), "the leaves are not sorted by path");
    Ok(Root::new(format, digest_of::<H>(format, leaves, 0)?))
}

fn digest_of<H: Sha256>(
    format: Format,
    leaves: &[Leaf<impl AsRef<[u8]> + Sync>],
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
            let (left, right) = both(left, right, |half| digest_of::<H>(format, half, depth + 1));
            format.inner_digest::<H>(&left?, &right?).ok_or(Error::SumOverflow)
        }
    }
}

#[inline]
fn both<T: Sync, R: Send>(left: &[T], right: &[T], work: impl Fn(&[T]) -> R + Sync) -> (R, R) {
    #[cfg(feature = "std")]
    {
        const WORTH_A_THREAD: usize = 1 << 12;
        if left.len() >= WORTH_A_THREAD {
            return rayon::join(|| work(left), || work(right));
        }
    }
    (work(left), work(right))
}
