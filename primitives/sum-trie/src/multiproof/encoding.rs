//! A multiproof's bytes. Each node is a tag and its fields; only a sum trie has weights, sums and counts.
//!
//! | Tag | Node | Fields | Stands |
//! | --- | --- | --- | --- |
//! | 0 | empty | | anywhere |
//! | 1 | leaf | path, value hash, weight | on a path, or as a sibling that is left alone |
//! | 2 | the leaf of the only change below | value hash, weight | on a path |
//! | 3 | branch | its sides follow | on a path |
//! | 4 | digest | hash, sum, count | as a sibling that is not left alone |
//! | 5 | inner node | two children, each with tag 0 or 4 | as a sibling that is left alone |
//!
//! Numbers are SCALE's compact ones, which have one form each.

use super::MultiproofError::{self, Malformed, Short};
use crate::{Change, Digest, Format, Leaf, Node, Path};
use alloc::vec::Vec;
use codec::{Compact, Decode, Encode};

const EMPTY: u8 = 0;
const LEAF: u8 = 1;
const CHANGED_LEAF: u8 = 2;
const BRANCH: u8 = 3;
const DIGEST: u8 = 4;
const INNER: u8 = 5;

/// A node on the path of some changes.
#[derive(Clone, Copy)]
pub enum OnPath {
    /// A leaf, or no leaf.
    End(Node),
    /// An inner node, whose sides follow.
    Branch,
}

/// A subtree without changes.
#[derive(Clone, Copy)]
pub enum Sibling {
    Empty,
    /// A leaf or an inner node.
    Digest(Digest),
    Leaf(Leaf),
    /// An inner node, by its children.
    Inner([Digest; 2]),
}

fn is_only_change(path: &Path, changes: &[Change]) -> bool {
    matches!(changes, [only] if only.path() == path)
}

pub struct Writer {
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Writer {
    pub fn on_path(&mut self, node: Node, changes: &[Change]) {
        match node {
            Node::Empty => self.bytes.push(EMPTY),
            Node::Inner(_) => self.bytes.push(BRANCH),
            Node::Leaf(leaf) if is_only_change(&leaf.path, changes) => {
                self.bytes.push(CHANGED_LEAF);
                self.contents(&leaf);
            }
            Node::Leaf(leaf) => self.leaf(&leaf),
        }
    }

    pub fn leaf(&mut self, leaf: &Leaf) {
        self.bytes.push(LEAF);
        self.bytes.extend_from_slice(&leaf.path.0);
        self.contents(leaf);
    }

    pub fn inner(&mut self, children: &[Digest; 2]) {
        self.bytes.push(INNER);
        children.iter().for_each(|child| self.digest(child));
    }

    pub fn digest(&mut self, digest: &Digest) {
        if *digest == Digest::EMPTY {
            self.bytes.push(EMPTY);
            return;
        }
        self.bytes.push(DIGEST);
        self.bytes.extend_from_slice(&digest.hash);
        self.number(digest.sum);
        self.number(digest.count);
    }

    fn contents(&mut self, leaf: &Leaf) {
        self.bytes.extend_from_slice(&leaf.value);
        self.number(leaf.weight);
    }

    fn number(&mut self, number: u64) {
        if self.format == Format::Sum {
            Compact(number).encode_to(&mut self.bytes);
        }
    }
}

pub struct Reader<'a> {
    pub format: Format,
    pub unread: &'a [u8],
}

impl Reader<'_> {
    pub fn on_path(&mut self, changes: &[Change]) -> Result<OnPath, MultiproofError> {
        let leaf = match (self.tag()?, changes) {
            (EMPTY, _) => return Ok(OnPath::End(Node::Empty)),
            (BRANCH, _) => return Ok(OnPath::Branch),
            (CHANGED_LEAF, [only]) => self.contents(*only.path())?,
            (LEAF, _) => match self.leaf()? {
                leaf if is_only_change(&leaf.path, changes) => return Err(Malformed),
                leaf => leaf,
            },
            _ => return Err(Malformed),
        };
        Ok(OnPath::End(Node::Leaf(leaf)))
    }

    pub fn sibling(&mut self) -> Result<Sibling, MultiproofError> {
        match self.tag()? {
            EMPTY => Ok(Sibling::Empty),
            DIGEST => self.digest().map(Sibling::Digest),
            LEAF => self.leaf().map(Sibling::Leaf),
            INNER => Ok(Sibling::Inner([self.child()?, self.child()?])),
            _ => Err(Malformed),
        }
    }

    fn child(&mut self) -> Result<Digest, MultiproofError> {
        match self.tag()? {
            EMPTY => Ok(Digest::EMPTY),
            DIGEST => self.digest(),
            _ => Err(Malformed),
        }
    }

    fn digest(&mut self) -> Result<Digest, MultiproofError> {
        let digest = Digest { hash: self.array()?, sum: self.number()?, count: self.number()? };
        // It would hash as an empty subtree does, and yet keep its neighbour from rising.
        if digest == Digest::EMPTY { Err(Malformed) } else { Ok(digest) }
    }

    fn leaf(&mut self) -> Result<Leaf, MultiproofError> {
        let path = Path(self.array()?);
        self.contents(path)
    }

    fn contents(&mut self, path: Path) -> Result<Leaf, MultiproofError> {
        Ok(Leaf { path, value: self.array()?, weight: self.number()? })
    }

    fn number(&mut self) -> Result<u64, MultiproofError> {
        if self.format == Format::Plain {
            return Ok(0);
        }
        // The first byte states the length, which tells a number that is cut from one in another form.
        let len = match self.unread.first().ok_or(Short)? {
            first if first & 3 == 3 => usize::from(first >> 2) + 5,
            first => 1 << (first & 3),
        };
        let mut encoded = self.unread.split_off(..len).ok_or(Short)?;
        Compact::<u64>::decode(&mut encoded).map(u64::from).map_err(|_| Malformed)
    }

    fn tag(&mut self) -> Result<u8, MultiproofError> {
        self.array().map(|[tag]| tag)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], MultiproofError> {
        let (taken, rest) = self.unread.split_first_chunk().ok_or(Short)?;
        self.unread = rest;
        Ok(*taken)
    }
}
