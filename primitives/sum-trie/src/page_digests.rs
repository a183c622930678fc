//! The digests that tie a page to its parent, by which a store can tell that a page is outdated.

use crate::{
    Digest, Format, PAGE_LEVELS, Path, Sha256,
    page::{Page, Region},
};

/// The digest of the node above `page`. `None` if the bytes are not a page.
pub fn digest_above<H: Sha256>(format: Format, page: &[u8]) -> Option<Digest> {
    let children = Page::parse(format, page).ok()?.children(Region::WHOLE);
    let [left, right] = children.map(|child| child.digest::<H>(format));
    format.inner_digest::<H>(&left, &right)
}

/// The digest of the node that `path` reaches in the bottom row of `page`, which starts at `depth`.
pub fn digest_below<H: Sha256>(
    format: Format,
    page: &[u8],
    path: &Path,
    depth: usize,
) -> Option<Digest> {
    let turn = |level| usize::from(path.turns_right(depth + level));
    let mut region = Region::WHOLE;
    for level in 0..PAGE_LEVELS - 1 {
        region = region.halves()[turn(level)];
    }
    let children = Page::parse(format, page).ok()?.children(region);
    Some(children[turn(PAGE_LEVELS - 1)].digest::<H>(format))
}
