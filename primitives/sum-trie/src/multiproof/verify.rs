//! Holds a multiproof against a root.

use super::{
    Multiproof,
    MultiproofError::{self, Malformed, Padded, RootMismatch, Stale},
    apply::{VerifiedMultiproof, node_of},
    encoding::{OnPath, Reader, Sibling},
    ends_empty, listed_order,
};
use crate::{
    Batch, Change, Digest, MAX_DEPTH, Meter, Node, Root, Sha256, Step,
    rules::{check_weights, digest_of, split},
    store::spend,
};
use core::marker::PhantomData;

impl Multiproof {
    /// Checks that this is the multiproof of `batch` in the trie of `root`. Each hash is one [`Step::Node`].
    ///
    /// The root must be that of a trie which was built by these rules. Nothing shows that of a foreign one.
    pub fn verify<'a, H: Sha256>(
        &'a self,
        root: &Root,
        batch: &'a Batch,
        meter: &mut impl Meter,
    ) -> Result<VerifiedMultiproof<'a>, MultiproofError> {
        if self.root != *root {
            return Err(Stale);
        }
        let changes = batch.changes();
        check_weights(root.format(), changes)?;

        let reader = Reader { format: root.format(), unread: &self.nodes };
        let mut verifier = Verifier { reader, meter, hasher: PhantomData::<H> };
        let top =
            if changes.is_empty() { root.digest() } else { verifier.on_path(0, changes)?.digest };
        if !verifier.reader.unread.is_empty() {
            return Err(Padded);
        }
        if top != root.digest() {
            return Err(RootMismatch);
        }
        Ok(VerifiedMultiproof { multiproof: self, changes })
    }
}

/// A subtree before the batch.
struct Subtree {
    digest: Digest,
    /// Whether the batch leaves no leaf in it.
    ends_empty: bool,
}

struct Verifier<'a, H, M> {
    reader: Reader<'a>,
    meter: &'a mut M,
    hasher: PhantomData<H>,
}

impl<H: Sha256, M: Meter> Verifier<'_, H, M> {
    fn on_path(&mut self, depth: usize, changes: &[Change]) -> Result<Subtree, MultiproofError> {
        match self.reader.on_path(changes)? {
            OnPath::End(node) => self.end(node, ends_empty(node, changes)),
            OnPath::Branch if depth < MAX_DEPTH => self.branch(depth, changes),
            OnPath::Branch => Err(Malformed),
        }
    }

    fn branch(&mut self, depth: usize, changes: &[Change]) -> Result<Subtree, MultiproofError> {
        spend(self.meter, Step::Node)?;
        let sides = split(changes, depth);
        let [first_side, second_side] = listed_order(&sides);
        let first = self.on_path(depth + 1, sides[first_side])?;
        let second = match sides[second_side] {
            [] => self.sibling(first.ends_empty)?,
            changes => self.on_path(depth + 1, changes)?,
        };

        let ends_empty = first.ends_empty && second.ends_empty;
        let [left, right] = if first_side == 0 { [first, second] } else { [second, first] };
        let digest = self.reader.format.inner_digest::<H>(&left.digest, &right.digest);
        Ok(Subtree { digest: digest.ok_or(Malformed)?, ends_empty })
    }

    fn sibling(&mut self, is_left_alone: bool) -> Result<Subtree, MultiproofError> {
        let sibling = self.reader.sibling()?;
        let has_right_form = match sibling {
            Sibling::Empty => true,
            Sibling::Digest(_) => !is_left_alone,
            Sibling::Leaf(_) | Sibling::Inner(_) => is_left_alone,
        };
        if !has_right_form {
            return Err(Malformed);
        }
        let node = node_of::<H>(self.reader.format, self.meter, sibling)?;
        self.end(node, node == Node::Empty)
    }

    fn end(&mut self, node: Node, ends_empty: bool) -> Result<Subtree, MultiproofError> {
        let digest = digest_of::<H>(self.reader.format, self.meter, &node)?;
        Ok(Subtree { digest, ends_empty })
    }
}
