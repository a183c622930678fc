//! Reads a trie: one walk from the root answers every kind of question.

use crate::{
    Claim, Digest, Error, Format, Leaf, Node, PageStore, Path, Proof, Root, Sha256, Trie,
    page::{Page, Region},
    trie::{branching, read_page},
};
use alloc::vec::Vec;
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// A question about a trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub enum Query {
    /// What is at this path?
    #[codec(index = 0)]
    Key(Path),
    /// Which leaf's path has the smallest XOR with this one?
    #[codec(index = 1)]
    Closest(Path),
    /// With the weights laid end to end from the left, which leaf covers this position?
    #[codec(index = 2)]
    AtWeight(u64),
}

/// The answer to a [`Query`], with all that is needed to check it.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct ProvenClaim<P = Proof> {
    /// The root that the proof leads to.
    pub root: Root,
    /// The answer.
    pub claim: Claim,
    /// Its proof.
    pub proof: P,
}

impl Trie {
    /// The leaf at `path`.
    pub fn get(&self, store: &impl PageStore, path: &Path) -> Result<Option<Leaf>, Error> {
        let reached = self.descend(store, |depth, _, _| path.turns_right(depth))?;
        Ok(reached.filter(|leaf| leaf.path == *path))
    }

    /// Answers `query` and proves the answer.
    pub fn prove<H: Sha256>(
        &self,
        store: &impl PageStore,
        query: Query,
    ) -> Result<ProvenClaim, Error> {
        let format = self.format;
        let root = self.root::<H>();
        let mut weight_ahead = match query {
            Query::AtWeight(_) if format == Format::Plain => return Err(Error::WeightInPlainTrie),
            Query::AtWeight(position) => position,
            _ => 0,
        };
        let mut side_nodes: Vec<Digest> = Vec::with_capacity(32);
        let reached = self.descend(store, |depth, page, region| {
            let is_empty = |side| page.child(region, side) == Node::Empty;
            let digest = |side| page.child(region, side).digest::<H>(format);
            let turns_right = match query {
                Query::Key(path) => path.turns_right(depth),
                Query::Closest(_) if is_empty(LEFT) => true,
                Query::Closest(path) => path.turns_right(depth) && !is_empty(RIGHT),
                Query::AtWeight(_) => {
                    let beyond = weight_ahead.checked_sub(digest(LEFT).sum);
                    beyond.map(|beyond| weight_ahead = beyond).is_some()
                }
            };
            side_nodes.push(digest(if turns_right { LEFT } else { RIGHT }));
            turns_right
        })?;
        side_nodes.reverse();

        let (claim, other_leaf) = match (query, reached.map(Leaf::<Vec<u8>>::from)) {
            (Query::Key(path), Some(leaf)) if leaf.path == path => (Claim::Member { leaf }, None),
            (Query::Key(path), other_leaf) => (Claim::Absent { path }, other_leaf),
            (Query::Closest(path), leaf) => (Claim::Closest { path, leaf }, None),
            (Query::AtWeight(position), Some(leaf)) if weight_ahead < leaf.weight => {
                (Claim::AtWeight { position, leaf }, None)
            }
            (Query::AtWeight(_), _) => return Err(Error::PositionOutOfRange),
        };
        Ok(ProvenClaim { root, claim, proof: Proof { side_nodes, other_leaf } })
    }

    /// Walks down until a leaf or an empty subtree, showing `turns_right` each depth and where its children are.
    fn descend(
        &self,
        store: &impl PageStore,
        mut turns_right: impl FnMut(usize, &Page<'_>, Region) -> bool,
    ) -> Result<Option<Leaf>, Error> {
        if !matches!(self.top, Node::Inner(_)) {
            return Ok(self.top.leaf());
        }
        let mut walked = Path::default();
        let mut depth = 0;
        loop {
            let bytes = read_page(store, &walked, depth)?;
            let page = Page::parse(self.format, &bytes)?;
            let mut region = Region::WHOLE;
            while !region.is_spent() {
                let side = u8::from(turns_right(branching(depth)?, &page, region));
                // A branch here would be mispredicted at every other level.
                walked.0[depth / 8] |= side << (7 - depth % 8);
                let side = usize::from(side);
                if !page.is_inner(region, side) {
                    return Ok(page.child(region, side).leaf());
                }
                region = region.halves()[side];
                depth += 1;
            }
        }
    }
}
