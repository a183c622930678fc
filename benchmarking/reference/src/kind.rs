//! The kinds of work at which machines differ.

use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

/// The nanoseconds that one unit of each kind of work takes.
pub type Speeds = BTreeMap<Kind, f64>;

/// A kind of work. Its unit is the same for its probe and for its yardstick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// One round of a fixed Wasm program that allocates, copies, compares and branches.
    Wasm,
    /// The solution of one Zcash header, natively.
    Equihash,
    /// One iteration of a serial SHA-256 chain, natively.
    HashChain,
    /// One RandomX hash, in light mode without huge pages.
    RandomxHash,
    /// Building one RandomX cache.
    RandomxCache,
    /// Fetching, changing and hashing the five nodes above an item, from anywhere in 128 MiB.
    Storage,
    /// Copying and hashing 1 MiB natively, as carrying long arguments does. It has no probe.
    Carrying,
}

impl Kind {
    /// The kinds that have a probe, and a time in every profile.
    pub const ALL: &[Self] = &[
        Self::Wasm,
        Self::Equihash,
        Self::HashChain,
        Self::RandomxHash,
        Self::RandomxCache,
        Self::Storage,
    ];

    /// The kinds that weights rest on, each of which has a yardstick.
    pub const PRICED: &[Self] = &[
        Self::Wasm,
        Self::Equihash,
        Self::HashChain,
        Self::RandomxHash,
        Self::Storage,
        Self::Carrying,
    ];

    /// For data without this kind's yardstick: the probe to go by, and how many times as long the yardstick
    /// takes. The factors are those of the first profile that stated both.
    pub fn estimate_of_yardstick(self) -> (Self, f64) {
        match self {
            Self::Wasm | Self::Storage | Self::RandomxCache => (self, 1.0),
            Self::Equihash => (self, 147.0 / 54.0),
            Self::HashChain => (self, 95.0 / 77.0),
            Self::RandomxHash => (self, 57.0 / 52.0),
            Self::Carrying => (Self::Wasm, 1.97 / 14.2),
        }
    }

    /// Whether its probe is fixed code, and so serves as its yardstick.
    pub fn has_fixed_probe(self) -> bool {
        matches!(self, Self::Wasm | Self::Storage)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Wasm => "Wasm execution",
            Self::Equihash => "Equihash",
            Self::HashChain => "SHA-256 chains",
            Self::RandomxHash => "RandomX hashing",
            Self::RandomxCache => "RandomX cache building",
            Self::Storage => "Storage",
            Self::Carrying => "Copying and hashing",
        })
    }
}
