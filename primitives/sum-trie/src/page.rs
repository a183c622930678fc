//! Pages: five levels of nodes in one stored item.
//!
//! Every inner node at a depth of 0, 5, 10 and so on has a page, which holds the 62 positions of the five
//! levels below it. The positions under a node are numbered: those under its left child, those under its
//! right child, and then the two children. An update finishes nodes in that very order, so it writes
//! a page by appending alone, and copies an untouched subtree as one run of bytes.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 8 | little-endian mask of the positions that hold an inner node |
//! | 8 | the same for leaves; a position in neither mask is empty |
//! | rest | those nodes in order: a digest, or `path ‖ value hash` and in a sum trie `be64(weight)` |

use crate::{Digest, Error, Footprint, Format, Leaf, MAX_DEPTH, Node, Path};
use alloc::vec::Vec;
use core::ops::Range;

/// The levels of nodes in a page.
pub const PAGE_LEVELS: usize = 5;
/// The most pages between the root and a leaf.
pub const MAX_PAGES_ON_PATH: usize = MAX_DEPTH.div_ceil(PAGE_LEVELS);
/// The bytes in the longest page: a full bottom row of leaves.
pub const MAX_PAGE_LEN: usize = MASKS_LEN
    + places_in(PAGE_LEVELS - 1) as usize * Format::Sum.digest_len()
    + (1 << PAGE_LEVELS) * leaf_len(Format::Sum);

const MASKS_LEN: usize = 16;

const fn places_in(levels: usize) -> u32 {
    (2 << levels) - 2
}

const fn leaf_len(format: Format) -> usize {
    match format {
        Format::Sum => 72,
        Format::Plain => 64,
    }
}

impl Footprint {
    /// No trie of up to `leaves` leaves takes more, whatever their paths.
    pub fn largest(leaves: u32) -> Self {
        // Each leaf after the first can bring a whole path of inner nodes.
        let (leaves, paths) = (u64::from(leaves), u64::from(leaves.saturating_sub(1)));
        let per_path = MAX_PAGES_ON_PATH * MASKS_LEN + MAX_DEPTH * Format::Sum.digest_len();
        let bytes = paths * per_path as u64 + leaves * leaf_len(Format::Sum) as u64;
        Self { pages: paths * MAX_PAGES_ON_PATH as u64, bytes }
    }
}

/// The positions of a page that lie under one node.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    first: u32,
    levels: usize,
}

impl Region {
    pub const WHOLE: Self = Self { first: 0, levels: PAGE_LEVELS };
    /// What lies under the top of a trie, whose children start the first page.
    pub const SPENT: Self = Self { first: 0, levels: 0 };

    /// Whether the node is in the bottom row, so that its children are in a page of their own.
    pub fn is_spent(self) -> bool {
        self.levels == 0
    }

    /// The regions under the left and the right child.
    pub fn halves(self) -> [Self; 2] {
        let levels = self.levels - 1;
        [self.first, self.first + places_in(levels)].map(|first| Self { first, levels })
    }

    fn places(self) -> Range<u32> {
        self.first..self.first + places_in(self.levels)
    }

    fn child_places(self) -> [u32; 2] {
        let end = self.places().end;
        [end - 2, end - 1]
    }
}

fn mask_below(place: u32) -> u64 {
    (1 << place) - 1
}

/// A stored page.
#[derive(Clone, Copy)]
pub(crate) struct Page<'a> {
    format: Format,
    inner: u64,
    leaves: u64,
    nodes: &'a [u8],
}

impl<'a> Page<'a> {
    /// What lies under a node that is not yet inner.
    pub fn blank(format: Format) -> Self {
        Self { format, inner: 0, leaves: 0, nodes: &[] }
    }

    pub fn parse(format: Format, bytes: &'a [u8]) -> Result<Self, Error> {
        let (masks, nodes) = bytes.split_first_chunk().ok_or(Error::DamagedPage)?;
        let masks = u128::from_le_bytes(*masks);
        let page = Self { format, inner: masks as u64, leaves: (masks >> 64) as u64, nodes };
        let end = places_in(PAGE_LEVELS);
        let is_sound = page.inner & page.leaves == 0
            && (page.inner | page.leaves) >> end == 0
            && page.offset(end) == nodes.len();
        is_sound.then_some(page).ok_or(Error::DamagedPage)
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The children of the node above `region`, which is not spent.
    #[inline]
    pub fn children(&self, region: Region) -> [Node; 2] {
        let [left, right] = region.child_places();
        let mut bytes = &self.nodes[self.offset(left)..];
        [self.read(left, &mut bytes), self.read(right, &mut bytes)]
    }

    /// One of [`Self::children`]: 0 for the left, and 1 for the right.
    #[inline(always)]
    pub fn child(&self, region: Region, side: usize) -> Node {
        let place = region.child_places()[side];
        self.read(place, &mut &self.nodes[self.offset(place)..])
    }

    /// Whether that child is an inner node.
    #[inline]
    pub fn is_inner(&self, region: Region, side: usize) -> bool {
        self.inner >> region.child_places()[side] & 1 == 1
    }

    /// Reads a byte of each cache line that `path` meets in this page, which starts at `depth`.
    #[cfg(feature = "std")]
    pub fn touch(&self, path: &Path, depth: usize) -> u8 {
        let mut mixed = 0;
        let mut region = Region::WHOLE;
        for depth in depth..depth + PAGE_LEVELS {
            let start = self.offset(region.child_places()[0]);
            for at in [start, start + 64, start + 2 * self.format.digest_len() - 1] {
                mixed ^= self.nodes.get(at).unwrap_or(&0);
            }
            region = region.halves()[usize::from(path.turns_right(depth))];
        }
        mixed
    }

    /// The leaves in this page itself.
    pub fn leaves(self) -> impl Iterator<Item = Leaf> {
        let mut bytes = self.nodes;
        (0..places_in(PAGE_LEVELS)).filter_map(move |place| self.read(place, &mut bytes).leaf())
    }

    #[inline]
    fn read(&self, place: u32, bytes: &mut &[u8]) -> Node {
        let has_totals = self.format == Format::Sum;
        let number =
            |bytes: &mut &[u8]| if has_totals { u64::from_be_bytes(take(bytes)) } else { 0 };
        if self.inner >> place & 1 == 1 {
            Node::Inner(Digest { hash: take(bytes), sum: number(bytes), count: number(bytes) })
        } else if self.leaves >> place & 1 == 1 {
            Node::Leaf(Leaf { path: Path(take(bytes)), value: take(bytes), weight: number(bytes) })
        } else {
            Node::Empty
        }
    }

    #[inline]
    fn offset(&self, place: u32) -> usize {
        let before = |mask: u64| (mask & mask_below(place)).count_ones() as usize;
        before(self.inner) * self.format.digest_len() + before(self.leaves) * leaf_len(self.format)
    }
}

/// The next `N` bytes. [`Page::parse`] has checked that they are there.
#[inline]
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (taken, rest) = bytes.split_first_chunk().unwrap_or((&[0; N], &[]));
    *bytes = rest;
    *taken
}

/// A page being written, in the order of its positions.
pub(crate) struct Draft {
    format: Format,
    inner: u64,
    leaves: u64,
    bytes: Vec<u8>,
}

impl Draft {
    /// A page with room for what `old` holds, and for one more leaf with the inner nodes above it.
    pub fn replacing(old: &Page<'_>) -> Self {
        let mut bytes = Vec::with_capacity(MASKS_LEN + old.nodes.len() + 4 * leaf_len(old.format));
        bytes.resize(MASKS_LEN, 0);
        Self { format: old.format, inner: 0, leaves: 0, bytes }
    }

    /// Appends `region` as it is in `old`.
    pub fn copy(&mut self, old: &Page<'_>, region: Region) {
        let Range { start, end } = region.places();
        let mask = mask_below(end) ^ mask_below(start);
        self.inner |= old.inner & mask;
        self.leaves |= old.leaves & mask;
        self.bytes.extend_from_slice(&old.nodes[old.offset(start)..old.offset(end)]);
    }

    /// Appends the children of the node above `region`, once all that is under them is written.
    pub fn push_children(&mut self, region: Region, children: &[Node; 2]) {
        for (place, child) in region.child_places().into_iter().zip(children) {
            match child {
                Node::Empty => {}
                Node::Inner(digest) => {
                    self.inner |= 1 << place;
                    self.bytes.extend_from_slice(&digest.to_array()[..self.format.digest_len()]);
                }
                Node::Leaf(leaf) => {
                    self.leaves |= 1 << place;
                    self.bytes.extend_from_slice(&leaf.path.0);
                    self.bytes.extend_from_slice(&leaf.value);
                    if self.format == Format::Sum {
                        self.bytes.extend_from_slice(&leaf.weight.to_be_bytes());
                    }
                }
            }
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        let masks = u128::from(self.inner) | u128::from(self.leaves) << 64;
        self.bytes[..MASKS_LEN].copy_from_slice(&masks.to_le_bytes());
        self.bytes
    }
}
