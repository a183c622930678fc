//! From benchmarks on this machine to weights for the reference machine.
//!
//! Counts say whether a benchmark has changed, and time says what it costs. A [`Calibrator`] counts a runtime's
//! benchmarks, compares them with a [`Calibration`], and times those that differ. An [`Output`] then
//! writes the weight files and the report.

mod benchmark;
mod calibration;
mod calibrator;
pub mod chain;
mod change;
pub mod chart;
mod count;
mod database;
mod executor;
mod files;
mod fit;
mod kinds;
mod output;
mod overhead;
mod released;
mod render;
mod report;
mod storage_use;
mod suite;
mod summary;
mod timer;

pub use benchmark::{Benchmark, Origin, Point};
pub use calibration::{Calibration, Run};
pub use calibrator::Calibrator;
pub use change::{Change, Changes, Tolerance};
pub use count::{Counter, Counts, Fingerprints, fingerprints};
pub use files::{read, write};
pub use fit::Line;
pub use kinds::is_own_pallet;
pub use output::Output;
pub use render::Template;
pub use summary::Summary;

/// Any failure, as a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
