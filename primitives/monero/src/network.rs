//! A network, as data.

use alloc::vec::Vec;
use assay_header_chain::{Eras, Error, Height, Limits, NetworkName};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// The longest seed lag that a network may have.
pub const MAX_SEED_LAG: u32 = 64;

/// The major version from one height on.
pub type Era = assay_header_chain::Era<u8>;

/// A network that has Monero's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Network {
    /// Its name.
    pub name: NetworkName,
    /// Whether its work is nearly free.
    pub is_test: bool,
    /// The blocks that share a seed. It is a power of two.
    pub seed_epoch: u32,
    /// The blocks between a seed's own and the first that it keys. It is at most the epoch.
    pub seed_lag: u32,
    /// Its major versions, from the first that a relay can follow.
    pub eras: Eras<u8>,
}

impl Network {
    /// Monero.
    pub fn mainnet() -> Self {
        let eras =
            [(1_978_433, 12), (2_210_000, 13), (2_210_720, 14), (2_688_888, 15), (2_689_608, 16)];
        Self { is_test: false, ..Self::test_network("mainnet", Eras::new(eras)) }
    }

    /// The public network for testing Monero itself.
    pub fn testnet() -> Self {
        Self::test_network("testnet", Eras::new([(1_983_520, 16)]))
    }

    /// The public network for testing applications.
    pub fn stagenet() -> Self {
        Self::test_network("stagenet", Eras::new([(1_151_720, 16)]))
    }

    /// The private network of `monerod --regtest`.
    pub fn regtest() -> Self {
        Self::test_network("regtest", Eras::new([(1, 16)]))
    }

    /// One of those four, by its name.
    pub fn named(name: &str) -> Option<Self> {
        let known = [Self::mainnet(), Self::testnet(), Self::stagenet(), Self::regtest()];
        known.into_iter().find(|network| network.name[..] == *name.as_bytes())
    }

    fn test_network(name: &str, eras: Eras<u8>) -> Self {
        let name = NetworkName::truncate_from(name.as_bytes().into());
        Self { name, is_test: true, seed_epoch: 2_048, seed_lag: MAX_SEED_LAG, eras }
    }

    /// The height of the block whose id keys the hash of the header at `height`.
    pub fn seed_height(&self, height: Height) -> Height {
        self.epoch_start(height.saturating_sub(self.seed_lag).saturating_sub(1))
    }

    /// The heights of the final blocks that key any header above `final_height`. There are one or two.
    pub fn final_seed_heights(&self, final_height: Height) -> Vec<Height> {
        let oldest = self.seed_height(final_height.saturating_add(1));
        let mut heights = Vec::from([oldest, self.epoch_start(final_height)]);
        heights.dedup();
        heights
    }

    /// `limits` with a depth that makes each seed final by the time that the best chain needs it.
    pub fn within_seed_lag(&self, limits: Limits) -> Limits {
        Limits { depth: limits.depth.min(self.seed_lag), ..limits }
    }

    /// How many headers from `height` on share its seed.
    pub fn headers_under_seed(&self, height: Height) -> u32 {
        let next_seed = self.seed_height(height).saturating_add(self.seed_epoch);
        let last = next_seed.saturating_add(self.seed_lag);
        last.saturating_sub(height).saturating_add(1)
    }

    fn epoch_start(&self, height: Height) -> Height {
        height & !self.seed_epoch.saturating_sub(1)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let is_valid = self.seed_epoch.is_power_of_two()
            && (1..=MAX_SEED_LAG.min(self.seed_epoch)).contains(&self.seed_lag)
            && self.eras.are_in_order();
        if is_valid { Ok(()) } else { Err(Error::InvalidNetwork) }
    }
}
