//! Holds each call's weight against the time that a real block full of it takes to import, and that
//! block's heap against the limit. `assay-node benchmark audit` runs it.
//!
//! This tests the benchmarks. It cannot test the profile, since both sides are scaled by it.

mod case;
mod database;
mod error;
mod measure;
mod pallets;
mod population;
mod verdict;

pub use database::{Executor, Node};
pub use error::Result;
pub use measure::{Audit, Plan, TrieCache};
pub use pallets::{largest_calls, populate};
pub use population::Population;
pub use verdict::{check_heaps, check_weights, table};
