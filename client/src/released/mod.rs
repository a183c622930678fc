//! The released paths. Each item passes on to the crate that now holds it, and converts the error.

#[deprecated = "use `assay_sdk`"]
pub mod chain;
#[deprecated = "use `assay_formats::hash_chain_file`"]
pub mod chain_file;
#[deprecated = "use `assay_formats::data`"]
pub mod data;
#[deprecated = "use `assay_miner::Memory`"]
pub mod memory;
#[deprecated = "use `assay_miner`"]
pub mod mining;
#[deprecated = "use `assay_formats::proof_file`"]
pub mod proof_file;
#[deprecated = "use `assay_sdk::Signer`"]
pub mod signer;
#[deprecated = "use `assay_formats::table`"]
pub mod table;

pub use assay_formats::blocks;
