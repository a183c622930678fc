//! The reference machine that weights are stated for, and yardsticks of how this one compares.
//!
//! One factor cannot carry a measurement from one machine to another, since a machine can be faster at
//! one [`Kind`] of work and slower at the next. So a [`Profile`] states a speed for each.

mod blob;
mod clock;
pub mod code_cache;
mod display;
mod genesis;
mod hardware;
mod kind;
mod machine;
mod probes;
mod profile;
mod quantile;
mod wasm;
mod yardsticks;

pub use blob::{Blob, BlobId, HostFunctions};
pub use clock::thread_time;
pub use display::{markdown_table, readable, text_table};
pub use genesis::GenesisBuilder;
pub use hardware::Hardware;
pub use kind::{Kind, Speeds};
pub use machine::Machine;
pub use probes::Probes;
pub use profile::{Figure, Profile};
pub use quantile::{crowded_ratio, median, quiet, steady_ratio};
pub use wasm::Wasm;
pub use yardsticks::{Turn, Yardsticks};
