//! A network, as data.

use crate::difficulty::MEDIAN_SPAN;
use assay_equihash::{Params, Personalization};
use assay_header_chain::{Eras, Error, Height, NetworkName};
use assay_work::Target;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// Zcash's Equihash personalisation.
pub const PERSONALIZATION: Personalization = *b"ZcashPoW";
/// The most ancestors that the rules read.
pub const MAX_HISTORY: u32 = 160;
/// The longest window that an era may have.
pub const MAX_WINDOW: u32 = MAX_HISTORY - MEDIAN_SPAN;

/// The rules from one height on.
pub type Era = assay_header_chain::Era<EraRules>;

/// What changes with a network's upgrades.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct EraRules {
    /// The seconds that a block should take.
    pub spacing: u32,
    /// The blocks whose targets are averaged. With none, the target stays the easiest.
    pub window: u32,
    /// The most seconds by which a block's time may pass the median of those before it.
    pub max_past_median: Option<u32>,
    /// A block that comes over this many seconds after its parent has the easiest target.
    pub easy_after: Option<u32>,
}

impl EraRules {
    /// The ancestors that these rules read.
    pub(crate) fn history(&self) -> u32 {
        self.window.saturating_add(MEDIAN_SPAN)
    }
}

/// A network that has Zcash's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Network {
    /// Its name.
    pub name: NetworkName,
    /// Whether its work is nearly free.
    pub is_test: bool,
    /// Its Equihash parameters.
    pub params: Params,
    /// Its Equihash personalisation.
    pub personalization: Personalization,
    /// The compact bits of its easiest target.
    pub easiest_bits: u32,
    /// Its eras, the first of them from height 0.
    pub eras: Eras<EraRules>,
}

/// Names one of the two public networks, for a header that is checked alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum PublicNetwork {
    /// Targets below 2^243.
    #[codec(index = 0)]
    Mainnet,
    /// Targets below 2^251.
    #[codec(index = 1)]
    Testnet,
}

impl PublicNetwork {
    pub(crate) fn easiest_bits(self) -> u32 {
        match self {
            Self::Mainnet => 0x1f07_ffff,
            Self::Testnet => 0x2007_ffff,
        }
    }
}

const SPROUT: EraRules =
    EraRules { spacing: 150, window: 17, max_past_median: None, easy_after: None };
const MAX_PAST_MEDIAN: Option<u32> = Some(90 * 60);

impl Network {
    /// Zcash.
    pub fn mainnet() -> Self {
        let bounded = EraRules { max_past_median: MAX_PAST_MEDIAN, ..SPROUT };
        let blossom = EraRules { spacing: 75, ..bounded };
        let nu7 = EraRules { spacing: 25, window: 102, ..bounded };
        Self {
            name: name("mainnet"),
            is_test: false,
            params: Params::N200K9,
            personalization: PERSONALIZATION,
            easiest_bits: PublicNetwork::Mainnet.easiest_bits(),
            eras: Eras::new([(0, SPROUT), (2, bounded), (653_600, blossom), (3_543_405, nu7)]),
        }
    }

    /// Zcash's public test network.
    pub fn testnet() -> Self {
        let easy = EraRules { easy_after: Some(900), ..SPROUT };
        let blossom = EraRules { spacing: 75, easy_after: Some(450), ..easy };
        let bounded = EraRules { max_past_median: MAX_PAST_MEDIAN, ..blossom };
        let nu7 = EraRules { spacing: 25, window: 102, ..bounded };
        Self {
            name: name("testnet"),
            is_test: true,
            easiest_bits: PublicNetwork::Testnet.easiest_bits(),
            eras: Eras::new([
                (0, SPROUT),
                (299_188, easy),
                (584_000, blossom),
                (653_606, bounded),
                (4_465_026, nu7),
            ]),
            ..Self::mainnet()
        }
    }

    /// The private network that Zcash's nodes call regtest, with blocks that are solved with (48,5).
    pub fn regtest() -> Self {
        Self {
            name: name("regtest"),
            is_test: true,
            params: Params::N48K5,
            personalization: PERSONALIZATION,
            easiest_bits: 0x200f_0f0f,
            eras: Eras::new([(0, EraRules { window: 0, ..SPROUT })]),
        }
    }

    /// Returns `mainnet`, `testnet` or `regtest` by its name.
    pub fn named(name: &str) -> Option<Self> {
        let mut known = [Self::mainnet(), Self::testnet(), Self::regtest()].into_iter();
        known.find(|network| network.name[..] == *name.as_bytes())
    }

    /// The height of the oldest header that the rules will read for any block above `height`.
    pub fn history_start(&self, height: Height) -> Height {
        let next = height.saturating_add(1);
        let now = self.eras.at(next).map(|rules| next.saturating_sub(rules.history()));
        let later = self.eras.all().iter().filter(|era| era.height > next);
        let later = later.map(|era| era.height.saturating_sub(era.rules.history()));
        later.chain(now).fold(height, Height::min)
    }

    /// Checks that a relay can go on above `height`, with headers from `oldest` on.
    pub fn validate(&self, oldest: Height, height: Height) -> Result<(), Error> {
        let is_in_range = |era: &Era| era.rules.spacing > 0 && era.rules.window <= MAX_WINDOW;
        let is_valid = Target::from_compact(self.easiest_bits).is_ok()
            && self.eras.at(0).is_some()
            && self.eras.are_in_order()
            && self.eras.all().iter().all(is_in_range);
        if !is_valid {
            return Err(Error::InvalidNetwork);
        }
        if self.history_start(height) < oldest {
            return Err(Error::TooLittleHistory);
        }
        Ok(())
    }
}

fn name(text: &str) -> NetworkName {
    NetworkName::truncate_from(text.as_bytes().into())
}
