//! What a trie needs from its surroundings: pages to read, and a meter for the work that it does.

use crate::{Error, PageId, Trie};
use alloc::{borrow::Cow, collections::BTreeMap, vec::Vec};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// Where the pages of one trie are kept.
pub trait PageStore {
    /// The page's bytes, or `None` if they cannot be had. Only pages that should exist are asked for.
    fn page(&self, id: &PageId) -> Option<Cow<'_, [u8]>>;
}

impl PageStore for BTreeMap<PageId, Vec<u8>> {
    fn page(&self, id: &PageId) -> Option<Cow<'_, [u8]>> {
        self.get(id).map(Cow::from)
    }
}

/// A unit of work. Whoever chooses the paths chooses how many of each an update takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Visiting a node or hashing a leaf: at most one hash.
    Node,
    /// Reading a page, or finding the position of a new one, which a storage proof must show as well.
    Read,
    /// Writing or deleting a page.
    Write,
}

/// Is asked before every [`Step`].
pub trait Meter {
    /// Whether the step may be taken. If not, the work stops with [`Error::OutOfBudget`].
    fn allows(&mut self, step: Step) -> bool;
}

pub(crate) fn spend(meter: &mut impl Meter, step: Step) -> Result<(), Error> {
    meter.allows(step).then_some(()).ok_or(Error::OutOfBudget)
}

/// Allows everything.
#[derive(Clone, Copy, Debug)]
pub struct Unmetered;

impl Meter for Unmetered {
    fn allows(&mut self, _: Step) -> bool {
        true
    }
}

/// Allows everything, and counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Tally {
    /// Steps of [`Step::Node`].
    pub nodes: u64,
    /// Steps of [`Step::Read`].
    pub reads: u64,
    /// Steps of [`Step::Write`].
    pub writes: u64,
}

impl Meter for Tally {
    fn allows(&mut self, step: Step) -> bool {
        let count = match step {
            Step::Node => &mut self.nodes,
            Step::Read => &mut self.reads,
            Step::Write => &mut self.writes,
        };
        *count = count.saturating_add(1);
        true
    }
}

/// The room that pages take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Footprint {
    /// Their number.
    pub pages: u64,
    /// Their lengths together.
    pub bytes: u64,
}

impl Footprint {
    pub(crate) fn add(&mut self, page: &[u8]) {
        self.pages = self.pages.saturating_add(1);
        self.bytes = self.bytes.saturating_add(page.len() as u64);
    }

    pub(crate) fn remove(&mut self, page: &[u8]) {
        self.pages = self.pages.saturating_sub(1);
        self.bytes = self.bytes.saturating_sub(page.len() as u64);
    }
}

/// The result of a change. Nothing has happened until the caller stores it, so a failure midway
/// leaves the trie as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Changeset {
    /// The trie afterwards.
    pub trie: Trie,
    /// The pages to write, or with `None` to delete. None comes twice.
    pub pages: Vec<(PageId, Option<Vec<u8>>)>,
}

impl Changeset {
    pub(crate) fn new(trie: Trie) -> Self {
        Self { trie, pages: Vec::new() }
    }

    /// Notes that a page goes from `old` to `new`, if it is there before or after.
    pub(crate) fn replace(
        &mut self,
        meter: &mut impl Meter,
        id: PageId,
        old: Option<&[u8]>,
        new: Option<Vec<u8>>,
    ) -> Result<(), Error> {
        if old.is_some() || new.is_some() {
            spend(meter, Step::Write)?;
            old.inspect(|page| self.trie.footprint.remove(page));
            new.as_ref().inspect(|page| self.trie.footprint.add(page));
            self.pages.push((id, new));
        }
        Ok(())
    }
}
