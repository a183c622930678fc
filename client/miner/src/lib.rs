//! Mines jobs. A [`Miner`] finds shares on threads of its own, and a [`JobMiner`] also sends them.
//! A [`Pool`] sends the shares of many rigs, which connect by Stratum, and a [`Rig`] is one of those.
//!
//! ```no_run
#![doc = include_str!("../examples/mine_job.rs")]
//! ```

mod assignment;
mod error;
mod job_miner;
mod ledger;
mod memory;
mod miner;
mod pool;
mod progress;
mod rig;
mod settings;
mod submitter;
mod task;
mod wire;
mod workers;

pub use error::{Error, Result};
pub use job_miner::JobMiner;
pub use memory::{InvalidMemory, Memory};
pub use miner::Miner;
pub use pool::{MAX_CONNECTIONS, Monitor, Pool, RigStatus, listen};
pub use progress::{Ending, Event, Totals};
pub use rig::{Rig, RigTotals};
pub use settings::Settings;
pub use task::{Inputs, Task};
