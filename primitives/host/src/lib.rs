//! The only way from Assay's Wasm to native code.
//!
//! A runtime names [`Native`] in its pallets' configuration, and its node registers [`HostFunctions`].
//! Each function runs on the calling thread, bounds its own inputs, and traps on a fault of the
//! machine. Old blocks call them for ever: change one only by adding a version.

#![cfg_attr(not(feature = "std"), no_std)]
// The generated bindings are `extern` calls, and have no docs of their own.
#![allow(unsafe_code, missing_docs)]

mod equihash;
mod hash_chain;
mod randomx;

/// Every host function of this crate, for a node's executor.
#[cfg(not(substrate_runtime))]
pub type HostFunctions = (EquihashHostFunctions, HashChainHostFunctions, RandomXHostFunctions);

#[cfg(not(substrate_runtime))]
pub use {
    equihash::assay_equihash_host::HostFunctions as EquihashHostFunctions,
    hash_chain::assay_hash_chain_host::HostFunctions as HashChainHostFunctions,
    randomx::assay_randomx_host::HostFunctions as RandomXHostFunctions,
};

/// Hands a pallet's computation to the node. A runtime imports only the functions that it uses.
#[derive(Clone, Copy, Debug)]
pub struct Native;
