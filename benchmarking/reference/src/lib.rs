//! The reference machine that weights are stated for, and probes of how this one compares.
//!
//! One factor cannot carry a measurement from one machine to another, since a machine can be faster at
//! one [`Kind`] of work and slower at the next. So a [`Profile`] states a speed for each.

pub mod audit;
mod hardware;
mod machine;
mod probes;
mod profile;
mod wasm;

pub use hardware::Hardware;
pub use machine::Machine;
pub use probes::{Probes, Speeds};
pub use profile::{Figure, Kind, Profile};
pub use wasm::Wasm;

/// The middle of `values`, of which there are some.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 2)
}

/// What `times` come to while nothing else slows the machine: their tenth percentile.
///
/// On a shared machine a neighbour can halve the speed for seconds on end. A median would take a benchmark
/// in one such spell and its probe outside it. The quiet time is the one that repeats.
pub fn quiet(times: impl IntoIterator<Item = f64>) -> f64 {
    quantile(times, 10)
}

fn quantile(values: impl IntoIterator<Item = f64>, one_in: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / one_in]
}

/// A time in the unit that suits it.
pub fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| seconds >= *scale).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.*} {unit}", 2_usize.saturating_sub(value.log10() as usize))
}
