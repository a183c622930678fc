//! Holds each call's weight against the time that a real block full of it takes to import, and that
//! block's heap against the limit. A parachain's blocks must also be valid, with proofs no larger than they were charged. `assay-node benchmark audit` runs it.
//!
//! This tests the benchmarks. It cannot test the profile, since both sides are scaled by it.

mod auditor;
mod bench;
mod case;
mod case_file;
mod database;
mod disk;
mod display;
mod kept;
mod load;
mod page;
mod pallets;
mod population;
mod pvf;
mod results;
mod signers;
mod survey;
mod timer;
mod validation;

pub use assay_weights::Result;
pub use auditor::{Auditor, Role};
pub use case_file::CaseFile;
pub use database::{Executor, Node};
pub use kept::Kept;
pub use pallets::{largest_calls, populate};
pub use population::Population;
pub use results::{Audit, Call, Case, DiskLoad, LightImport, ShortBlock};
pub use survey::Survey;
pub use validation::Validation;
