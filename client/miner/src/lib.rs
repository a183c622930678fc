//! Mines jobs. A [`Miner`] finds shares on threads of its own, and a [`JobMiner`] also sends them.
//!
//! ```no_run
#![doc = include_str!("../examples/mine_job.rs")]
//! ```

mod error;
mod job_miner;
mod ledger;
mod memory;
mod miner;
mod progress;
mod settings;
mod task;
mod workers;

pub use error::{Error, Result};
pub use job_miner::JobMiner;
pub use memory::{InvalidMemory, Memory};
pub use miner::Miner;
pub use progress::{Ending, Event, Totals};
pub use settings::Settings;
pub use task::Task;
