//! From benchmarks on this machine to weights for the reference machine.
//!
//! [`Results`] hold what was measured, and nothing derived. With a profile they give the weight files
//! and the report, the same every time.

mod chart;
pub mod compare;
mod fit;
mod kinds;
pub mod measure;
pub mod render;
pub mod report;
mod results;

pub use fit::{Benchmark, Line, Point};
pub use kinds::is_own_pallet;
pub use results::{Results, Run};

/// Any failure, as a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
