//! The only way from Assay's Wasm to native code.
//!
//! A runtime names [`Native`] in its pallets' configuration, and its node registers [`HostFunctions`].
//! Each function bounds its own inputs, and traps on a fault of the machine. Only a batch of RandomX hashes
//! uses other threads than the caller's. A runtime also traps if the node's bounds are narrower than its
//! own, so that an outdated node stops instead of giving another verdict. Old blocks call them for ever:
//! change one only by adding a version.
//!
//! ```
//! // In the runtime, as `pallet_equihash::Config::Verifier` and the like:
//! type Verifier = assay_host::Native;
//!
//! // In the node, for its executor and its chain specification:
//! type HostFunctions = (sp_io::SubstrateHostFunctions, assay_host::HostFunctions);
//! ```

#![cfg_attr(not(feature = "std"), no_std)]
// The generated bindings are `extern` calls, and have no docs of their own.
#![allow(unsafe_code, missing_docs)]

extern crate alloc;

mod equihash;
mod hash_chain;
mod randomx;

/// Every host function of this crate, for a node's executor.
#[cfg(not(substrate_runtime))]
pub type HostFunctions = (
    equihash::assay_equihash_host::HostFunctions,
    hash_chain::assay_hash_chain_host::HostFunctions,
    randomx::assay_randomx_host::HostFunctions,
);

const NODE_DIFFERS: &str = "the node's bounds are not this runtime's; upgrade the node";

/// Hands a pallet's computation to the node. A runtime imports only the functions that it uses.
#[derive(Clone, Copy, Debug)]
pub struct Native;
