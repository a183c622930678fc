//! The library behind the `assay` command: reading what users bring, and talking to a node.
//!
//! It knows the chain from its metadata alone, so it builds without the runtime.

pub mod blocks;
pub mod chain;
pub mod chain_file;
pub mod data;
mod error;
pub mod memory;
pub mod mining;
pub mod proof_file;
pub mod signer;
pub mod table;

pub use error::{Error, ErrorKind, Result};
