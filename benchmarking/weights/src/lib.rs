//! From benchmarks on this machine to weights for the reference machine.
//!
//! A [`Plan`] measures a runtime. A [`Calibration`] holds what was measured, and nothing derived. With its
//! profile that gives the weight files and the report, the same every time.

mod calibration;
mod chart;
pub mod compare;
mod fit;
mod kept_audit;
mod kinds;
pub mod measure;
mod measurement;
mod output;
mod pallet;
mod plan;
pub mod render;
pub mod report;
mod results;
mod template;
mod timer;

pub use calibration::Calibration;
pub use fit::{Benchmark, Line, Point};
pub use kinds::is_own_pallet;
pub use measurement::{Measurement, Method};
pub use output::{Output, write};
pub use plan::Plan;
pub use results::{Results, Run};
pub use template::Template;

/// Any failure, as a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
