//! Holds each call's weight against the time that a real block full of it takes to import, and that
//! block's heap against the limit. `assay-node benchmark audit` runs it.
//!
//! This tests the benchmarks. It cannot test the profile, since both sides are scaled by it.

mod bench;
mod case;
mod case_file;
mod database;
mod disk;
mod error;
mod interface;
mod load;
mod pallets;
mod plan;
mod population;
mod verdict;

pub use case_file::CaseFile;
pub use database::{Executor, Node};
pub use error::Result;
pub use pallets::{largest_calls, populate};
pub use plan::{Plan, TrieCache};
pub use population::Population;
pub use verdict::Findings;
