//! A chain of headers, and the questions that it answers.

use crate::{Error, ForkHeader, Hash, Header, Height, Limits, Store, ring::Ring};
use alloc::{collections::BTreeMap, vec::Vec};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// Where a chain stands. Its owner keeps this beside the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct State {
    pub(crate) pages: u32,
    /// The lowest header that is kept, which may be history from before the checkpoint.
    pub(crate) oldest: Height,
    pub(crate) checkpoint: Height,
    pub(crate) final_height: Height,
    pub(crate) height: Height,
}

impl State {
    /// The tip's height.
    pub fn height(&self) -> Height {
        self.height
    }

    /// The height of the last block that no fork can replace. It never falls.
    pub fn final_height(&self) -> Height {
        self.final_height
    }

    /// The height of the oldest header that the rules can read.
    pub fn oldest(&self) -> Height {
        self.oldest
    }

    /// The height of the oldest block whose transactions can be proved.
    pub fn first_height(&self) -> Height {
        self.oldest.max(self.checkpoint)
    }
}

/// A header that a chain has, on its best chain or on a fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Known {
    /// Its index among the hashes that were asked for.
    pub index: u32,
    /// Its height.
    pub height: Height,
}

/// The headers in a store.
pub struct Chain<S: Store> {
    pub(crate) ring: Ring<S>,
    pub(crate) limits: Limits,
    pub(crate) state: State,
}

impl<S: Store> Chain<S> {
    /// Starts anew from a checkpoint at `height`, which is final. Its header is the last of `history`.
    pub fn start(
        store: S,
        limits: Limits,
        height: Height,
        history: &[Header<S::Detail>],
    ) -> Result<Self, Error> {
        let len = u32::try_from(history.len()).map_err(|_| Error::InvalidCheckpoint)?;
        let ancestors = len.checked_sub(1).filter(|_| len <= limits.history);
        let oldest = ancestors.and_then(|count| height.checked_sub(count));
        let oldest = oldest.ok_or(Error::InvalidCheckpoint)?;

        let pages = limits.pages();
        let state = State { pages, oldest, checkpoint: height, final_height: height, height };
        let mut chain = Self::open(store, limits, state);
        chain.ring.write(oldest, history);
        chain.ring.store.put_forks(Vec::new());
        Ok(chain)
    }

    /// Goes on from `state`.
    pub fn open(store: S, mut limits: Limits, state: State) -> Self {
        let ring = Ring::new(store, state.pages);
        // The ring keeps the size that it started with, even if the limits have grown since.
        let deepest = ring.capacity().saturating_sub(limits.history).saturating_sub(1);
        limits.depth = limits.depth.min(deepest);
        Self { ring, limits, state }
    }

    /// What to open it with next time.
    pub fn state(&self) -> State {
        self.state
    }

    /// The best chain's last header.
    pub fn tip(&mut self) -> Header<S::Detail> {
        self.ring.get(self.state.height)
    }

    /// The best chain's header at `height`, if that is kept.
    pub fn header_at(&mut self, height: Height) -> Option<Header<S::Detail>> {
        let is_kept = (self.state.oldest..=self.state.height).contains(&height);
        is_kept.then(|| self.ring.get(height))
    }

    /// The last of `ids`, each the parent of the next, that the chain has. It searches down to the height `lowest`.
    pub fn last_known(&mut self, ids: &[Hash], lowest: Height) -> Option<Known> {
        let forks = self.ring.store.forks();
        self.find(ids, &forks, lowest)
    }

    pub(crate) fn find(
        &mut self,
        ids: &[Hash],
        forks: &[ForkHeader<S::Detail>],
        lowest: Height,
    ) -> Option<Known> {
        let indices: BTreeMap<&Hash, u32> = ids.iter().zip(0..).collect();
        let known = |id: &Hash, height| Some(Known { index: *indices.get(id)?, height });

        // A fork's headers descend from the best chain's, and so come later among `ids`.
        let on_fork = forks.iter().rev().find_map(|fork| known(&fork.header.id, fork.height));
        let heights = lowest.max(self.state.oldest)..=self.state.height;
        on_fork
            .or_else(|| heights.rev().find_map(|height| known(&self.ring.get(height).id, height)))
    }
}
