//! Sibling data: the node behind a Go proof's first side node, as that library stores it.

use assay_sum_trie::{Digest, Format, Native, Path};

/// The digest of a leaf's or an inner node's preimage, or of an extension. `None` for anything else.
pub fn digest(data: &[u8], format: Format) -> Option<Digest> {
    let next_digest =
        |bytes: &mut &[u8]| Digest::from_bytes(format, bytes.split_off(..format.digest_len())?);
    let (digest, totals) = match data {
        [0, ..] => return Some(format.leaf_digest::<Native>(&format.leaf_from_preimage(data)?)),
        [1, children @ ..] => {
            let mut rest = children;
            (
                format
                    .inner_digest::<Native>(&next_digest(&mut rest)?, &next_digest(&mut rest)?)?,
                rest,
            )
        }
        // An extension stands for the inner nodes of one child each at depths `start..end`.
        [2, start, end, rest @ ..] if start < end => {
            let (path, mut rest) = rest.split_first_chunk()?;
            let climb = |below: Digest, depth: u8| {
                let mut children = [Digest::EMPTY; 2];
                children[usize::from(Path(*path).turns_right(depth.into()))] = below;
                format.inner_digest::<Native>(&children[0], &children[1])
            };
            ((*start..*end).rev().try_fold(next_digest(&mut rest)?, climb)?, rest)
        }
        _ => return None,
    };
    (digest.to_bytes(format)[32..] == *totals).then_some(digest)
}
