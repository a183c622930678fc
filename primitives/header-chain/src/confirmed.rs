//! A relay's answer, and what a caller requires of it.

use crate::{Chain, Error, Hash, Height, NetworkName, Store};
use codec::{Decode, Encode};
use scale_info::TypeInfo;

/// Something that is in the best chain.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Confirmed<What> {
    /// What was shown to be there.
    pub what: What,
    /// Its block's height.
    pub height: Height,
    /// 1 in the tip, and one more for each block above it.
    pub confirmations: u32,
    /// The tip's time, in seconds since 1970. If that is long ago, the relay has fallen behind.
    pub tip_time: u64,
    /// The network that the relay follows.
    pub network: NetworkName,
    /// Whether no fork can replace the block any more.
    pub is_final: bool,
}

impl<What> Confirmed<What> {
    /// This confirmation, restated for something that `what` holds.
    pub fn of<Part>(self, part: Part) -> Confirmed<Part> {
        let Self { height, confirmations, tip_time, network, is_final, .. } = self;
        Confirmed { what: part, height, confirmations, tip_time, network, is_final }
    }
}

/// How deep a block must lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// No fork can replace it.
    Final,
    /// It has at least so many confirmations, where the tip has 1.
    Confirmations(u32),
}

/// What a caller needs before it believes a relay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Required<'a> {
    /// The network that the relay must follow, such as `mainnet`. Work on a test network is nearly free.
    pub network: &'a str,
    /// How deep the block must lie.
    pub depth: Depth,
    /// The greatest age of the relay's tip, in seconds. A small miner can extend a relay that nobody keeps up.
    pub max_age: u64,
}

/// The first requirement that an answer misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Unmet {
    /// The relay follows another network.
    #[error("the relay follows another network")]
    OtherNetwork,
    /// The relay's tip is too old.
    #[error("the relay has fallen behind: its tip is {age} seconds old")]
    RelayBehind {
        /// The tip's age, in seconds.
        age: u64,
    },
    /// The block is not final.
    #[error("a fork could still replace the transaction's block")]
    NotFinal,
    /// The block is not deep enough.
    #[error("the transaction has {found} of the {least} confirmations")]
    TooFewConfirmations {
        /// Its confirmations.
        found: u32,
        /// Those that are required.
        least: u32,
    },
}

impl Required<'_> {
    /// Holds an answer against the requirements. `now` is in seconds since 1970.
    pub fn check<What>(&self, confirmed: &Confirmed<What>, now: u64) -> Result<(), Unmet> {
        if confirmed.network[..] != *self.network.as_bytes() {
            return Err(Unmet::OtherNetwork);
        }
        let age = now.saturating_sub(confirmed.tip_time);
        if age > self.max_age {
            return Err(Unmet::RelayBehind { age });
        }
        self.depth.check(confirmed)
    }
}

impl Depth {
    /// Checks that an answer's block lies this deep.
    pub fn check<What>(self, confirmed: &Confirmed<What>) -> Result<(), Unmet> {
        let found = confirmed.confirmations;
        match self {
            Self::Final if !confirmed.is_final => Err(Unmet::NotFinal),
            Self::Confirmations(least) if found < least => {
                Err(Unmet::TooFewConfirmations { found, least })
            }
            _ => Ok(()),
        }
    }
}

impl<S: Store> Chain<S> {
    /// Checks that the best chain, which is of `network`, has the block `id` at `height`.
    pub fn confirm(
        &mut self,
        network: NetworkName,
        height: Height,
        id: &Hash,
    ) -> Result<Confirmed<S::Detail>, Error> {
        let above = self.state.height.checked_sub(height).ok_or(Error::AboveTip)?;
        if height < self.state.first_height() {
            return Err(Error::TooOld);
        }
        let header = self.ring.get(height);
        if header.id != *id {
            return Err(Error::NotInBestChain);
        }
        Ok(Confirmed {
            what: header.detail,
            height,
            confirmations: above.saturating_add(1),
            tip_time: self.tip().time,
            network,
            is_final: height <= self.state.final_height,
        })
    }
}
