//! A Wasm blob for measurements, which the node's executor runs just as it runs a runtime.
//!
//! It exports the probe of Wasm execution, and Assay's Equihash verifier beside its peer.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(missing_docs, unsafe_code)]

#[cfg(substrate_runtime)]
extern crate alloc;

#[cfg(substrate_runtime)]
mod exports;
#[cfg(substrate_runtime)]
mod system;

#[cfg(feature = "std")]
include!(concat!(env!("OUT_DIR"), "/wasm_binary.rs"));

/// How many headers a verifying export checks, so that starting an instance counts for little.
pub const REPEATS: u64 = 50;
