//! The head of a trie, and the ways in which work on it fails.

use crate::{Footprint, Format, MAX_DEPTH, Node, PageId, PageStore, Path, Root, Sha256};
use alloc::borrow::Cow;
use codec::{Decode, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// Why a trie cannot be changed or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// Two changes of a batch have one path.
    #[error("a key comes twice")]
    DuplicatePath,
    /// There is no leaf to remove.
    #[error("the key is not in the trie")]
    LeafNotFound,
    /// The weights add up to more than 64 bits hold.
    #[error("the sum of the weights passes 2^64 - 1")]
    SumOverflow,
    /// A plain trie was given a weight, or asked about one.
    #[error("a plain trie has no weights")]
    WeightInPlainTrie,
    /// No leaf lies at the cumulative weight that was asked for.
    #[error("the position is not below the trie's sum")]
    PositionOutOfRange,
    /// The [`Meter`](crate::Meter) rejected a step.
    #[error("the work passes its budget")]
    OutOfBudget,
    /// The store lacks a page, or gave bytes that are not one.
    #[error("a page of the trie is missing or damaged")]
    DamagedPage,
}

/// All of a trie but its pages, which are in a [`PageStore`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Trie {
    pub(crate) format: Format,
    pub(crate) top: Node,
    pub(crate) footprint: Footprint,
}

impl Trie {
    /// A trie without leaves.
    pub fn new(format: Format) -> Self {
        Self { format, top: Node::Empty, footprint: Footprint::default() }
    }

    /// A trie of which only `root` is kept. A [`Multiproof`](crate::Multiproof) stands in for its pages.
    pub fn witnessed(root: Root) -> Self {
        Self { top: Node::Inner(root.digest()), ..Self::new(root.format()) }
    }

    /// Whether only its root is kept. In any other trie, an inner node at the top has a page.
    pub fn is_witnessed(&self) -> bool {
        matches!(self.top, Node::Inner(_)) && self.footprint.pages == 0
    }

    /// Its kind.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its root.
    pub fn root<H: Sha256>(&self) -> Root {
        Root::new(self.format, self.top.digest::<H>(self.format))
    }

    /// The room that its pages take.
    pub fn footprint(&self) -> Footprint {
        self.footprint
    }
}

/// The page under the inner node that `path` reaches at `depth`.
pub(crate) fn read_page<'a>(
    store: &'a impl PageStore,
    path: &Path,
    depth: usize,
) -> Result<Cow<'a, [u8]>, Error> {
    store.page(&PageId::new(path, branching(depth)?)).ok_or(Error::DamagedPage)
}

/// `depth`, if a node can have children there. Only a damaged page leads deeper.
pub(crate) fn branching(depth: usize) -> Result<usize, Error> {
    (depth < MAX_DEPTH).then_some(depth).ok_or(Error::DamagedPage)
}
