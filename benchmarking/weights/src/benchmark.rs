//! One benchmark's counts and times, as the results keep them.

use crate::{
    count::{Counts, Fingerprints},
    fit::Line,
};
use assay_reference::{BlobId, Kind, Machine, Profile, crowded_ratio, median, steady_ratio};
use serde::{Deserialize, Serialize};
use std::iter::zip;

/// What a benchmark does, and how long that took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    /// The name of its weight function.
    pub name: String,
    /// The kind of work that it measures.
    pub kind: Kind,
    /// The weight function's parameters.
    pub components: Vec<String>,
    /// Storage items read.
    pub reads: Line,
    /// Storage items written.
    pub writes: Line,
    /// Bytes of storage proof.
    pub proof_size: Line,
    /// Each storage item with its reads and writes at the largest arguments, as the weight file names it.
    pub storage: Vec<String>,
    /// Empty in results that were made without counting.
    pub fingerprints: Fingerprints,
    /// Where it was timed.
    pub origin: Origin,
    /// The nanoseconds that its yardstick took there, while the machine was quiet.
    pub yardstick: f64,
    /// The arguments at which it was measured.
    pub points: Vec<Point>,
}

/// Where a benchmark was timed, and on which code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The machine and the day.
    pub machine: Machine,
    /// The oldest results do not name it.
    pub runtime: Option<BlobId>,
    /// Whether only a few samples were taken.
    pub is_brief: bool,
    /// Whether the same run measured the profile.
    pub measured_profile: bool,
}

/// The measurements at one set of component values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The value of each component.
    pub at: Vec<u32>,
    /// The nanoseconds that the samples come to while the yardstick takes [`Benchmark::yardstick`].
    pub time: u64,
    /// Each sample's time.
    pub nanoseconds: Vec<u64>,
    /// The yardstick's time beside each sample.
    pub yardstick_picoseconds: Vec<u64>,
    /// The work that was timed.
    pub counts: Counts,
}

impl Origin {
    /// Whether its times are measurements of `profile`'s machine, and not estimates for it.
    pub fn is_reference(&self, profile: &Profile) -> bool {
        let made_profile = self.measured_profile && profile.describes(&self.machine);
        made_profile || profile.is_measured_on(&self.machine)
    }
}

impl Benchmark {
    /// A benchmark that uses no storage, and has not been timed.
    pub(crate) fn new(name: &str, kind: Kind, components: Vec<String>, points: Vec<Point>) -> Self {
        Self {
            name: name.into(),
            kind,
            components,
            reads: Line::default(),
            writes: Line::default(),
            proof_size: Line::default(),
            storage: Vec::new(),
            fingerprints: Fingerprints::new(),
            origin: Origin::default(),
            yardstick: 0.0,
            points,
        }
    }

    /// Works out each point's time from its samples, for a quiet yardstick of so many nanoseconds.
    pub(crate) fn settle(&mut self, yardstick: f64) {
        self.yardstick = yardstick;
        for point in &mut self.points {
            let pairs = zip(&point.nanoseconds, &point.yardstick_picoseconds);
            let pairs = pairs.map(|(time, beside)| (*time as f64, *beside as f64 / 1e3));
            let ratio = match self.kind {
                // The engine fills a core's idle time, so a second thread there slows it more than the yardstick.
                Kind::RandomxHash => crowded_ratio(pairs),
                // Writes slow down as a database works, and a block cannot count on the fast ones.
                Kind::Storage => median(pairs.map(|(time, beside)| time / beside)),
                _ => steady_ratio(pairs),
            };
            point.time = (ratio * yardstick).ceil() as u64;
        }
    }

    /// Takes the reads, writes and proof size of `counted`, and keeps the times.
    pub(crate) fn take_storage(&mut self, counted: &Self) {
        self.reads = counted.reads.clone();
        self.writes = counted.writes.clone();
        self.proof_size = counted.proof_size.clone();
        self.storage = counted.storage.clone();
    }

    /// How many times as long `profile`'s machine takes as the one that timed this.
    pub fn scale(&self, profile: &Profile) -> f64 {
        profile.yardstick(self.kind).value / self.yardstick
    }

    /// Its picoseconds on `profile`'s machine, with the margin.
    pub fn weight(&self, profile: &Profile) -> Line {
        self.fit(self.scale(profile) * profile.margin)
    }

    /// Whether a file's benchmark has all that [`Self::weight`] needs.
    pub(crate) fn is_whole(&self) -> bool {
        let is_whole = |point: &Point| {
            point.at.len() == self.components.len()
                && !point.nanoseconds.is_empty()
                && point.nanoseconds.len() == point.yardstick_picoseconds.len()
        };
        self.yardstick > 0.0
            && self.points.iter().all(is_whole)
            && self.points.iter().any(|point| point.at == self.largest())
    }
}
