//! The digests that tie a page to its parent, read from the layout in `primitives/sum-trie/src/page.rs`.

use assay_sum_trie::{Digest, Format, Leaf, Native, PAGE_LEVELS, Path};

/// The digest of the node above `page`. `None` if the bytes are not a page.
pub fn digest_above(format: Format, page: &[u8]) -> Option<Digest> {
    let end = places_in(PAGE_LEVELS);
    let left = digest_at(format, page, end - 2)?;
    let right = digest_at(format, page, end - 1)?;
    format.inner_digest::<Native>(&left, &right)
}

/// The digest of the node that `path` reaches in the bottom row of `page`, which starts at `depth`.
pub fn digest_below(format: Format, page: &[u8], path: &Path, depth: usize) -> Option<Digest> {
    let mut place = 0;
    for level in 0..PAGE_LEVELS {
        if path.turns_right(depth + level) {
            // A right turn passes all that is under the left child, or in the bottom row that child itself.
            place += places_in(PAGE_LEVELS - 1 - level).max(1);
        }
    }
    digest_at(format, page, place)
}

fn places_in(levels: usize) -> u32 {
    (2 << levels) - 2
}

fn digest_at(format: Format, page: &[u8], place: u32) -> Option<Digest> {
    let (inner, rest) = page.split_first_chunk()?;
    let (leaves, nodes) = rest.split_first_chunk()?;
    let inner = u64::from_le_bytes(*inner);
    let leaves = u64::from_le_bytes(*leaves);

    let has_weights = format == Format::Sum;
    let leaf_len = if has_weights { 72 } else { 64 };
    let count_before = |mask: u64| (mask & ((1 << place) - 1)).count_ones() as usize;
    let offset = count_before(inner) * format.digest_len() + count_before(leaves) * leaf_len;
    let node = nodes.get(offset..)?;

    if inner >> place & 1 == 1 {
        return Digest::from_bytes(format, node.get(..format.digest_len())?);
    }
    if leaves >> place & 1 == 0 {
        return Some(Digest::EMPTY);
    }
    let (path, rest) = node.split_first_chunk()?;
    let (value, rest) = rest.split_first_chunk::<32>()?;
    let weight = if has_weights { u64::from_be_bytes(*rest.first_chunk()?) } else { 0 };
    Some(format.leaf_digest::<Native>(&Leaf { path: Path(*path), value, weight }))
}
