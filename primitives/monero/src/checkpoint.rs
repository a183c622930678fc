//! Where a relay starts.

use crate::{Detail, HISTORY, Header, Network, Seed, Seeds};
use assay_header_chain::{Chain, Error, Height, Limits, Store};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use scale_info::TypeInfo;

/// A block that is trusted, with its height and its ancestors' work. No id commits to those.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Checkpoint {
    /// The network.
    pub network: Network,
    /// The block's height.
    pub height: Height,
    /// The [`HISTORY`] headers that end in the block's own, or all that there are.
    pub history: BoundedVec<Header, ConstU32<HISTORY>>,
    /// The blocks at [`Network::final_seed_heights`].
    pub seeds: Seeds,
}

impl Checkpoint {
    /// Checks it, and starts a chain from it.
    pub fn start<S: Store<Detail = Detail>>(
        &self,
        store: S,
        limits: Limits,
    ) -> Result<Chain<S>, Error> {
        self.network.validate()?;
        let next = self.height.checked_add(1).ok_or(Error::Overflow)?;
        if self.history.len() < next.min(HISTORY) as usize {
            return Err(Error::TooLittleHistory);
        }
        let seed_heights = self.seeds.iter().map(|seed| seed.height);
        let is_consistent = self.network.eras.at(next).is_some()
            && self.history.is_sorted_by(|a, b| a.work < b.work)
            && seed_heights.eq(self.network.final_seed_heights(self.height))
            && self.seeds.iter().all(|seed| self.agrees_with(seed));
        if !is_consistent {
            return Err(Error::InvalidCheckpoint);
        }
        Chain::start(store, self.network.within_seed_lag(limits), self.height, &self.history)
    }

    fn agrees_with(&self, seed: &Seed) -> bool {
        let age = self.height.saturating_sub(seed.height);
        let header = self.history.iter().rev().nth(age as usize);
        header.is_none_or(|header| header.id == seed.id)
    }
}
