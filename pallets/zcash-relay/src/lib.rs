//! Follows Zcash's headers from a checkpoint, and tells whether a transaction is in its best chain.
//!
//! This is all of `pallet-relay`, with [`Zcash`] as its protocol.
//!
//! Anyone submits headers. Other pallets ask through [`Relay`], and can learn a transparent output's amount and script.
//! With `pallet_equihash::InWasm` it needs no custom host function.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_zcash_relay::{Depth, Included, Proof, Relay, Required};
//!
//! /// In another pallet's call, whose weight includes `Zcash::confirm_weight(proof)`.
//! fn paid_to<Zcash>(script: &[u8], proof: &Proof) -> Result<u64, DispatchError>
//! where
//!     Zcash: Relay<Proof = Proof, Transaction = Included>,
//! {
//!     let required = Required { network: "mainnet", depth: Depth::Confirmations(100), max_age: 3_600 };
//!     let confirmed = Zcash::confirm_transaction(proof, required)?;
//!     let output = confirmed.what.output.filter(|output| output.script == script);
//!     Ok(output.ok_or("another's output")?.amount)
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod protocol;
#[cfg(test)]
mod tests;
pub mod weights;
#[cfg(feature = "runtime-benchmarks")]
mod worst_cases;

use alloc::vec::Vec;
pub use assay_zcash::{Checkpoint, EraRules, Included, Network, Output, Proof};
use frame_support::{BoundedVec, traits::ConstU32};
pub use pallet_relay::*;
pub use protocol::Zcash;
use sp_runtime::DispatchError;
pub use weights::SubstrateWeight;

/// A header, with its solution.
pub type HeaderBytes = BoundedVec<u8, MaxHeaderLen>;

type MaxHeaderLen = ConstU32<{ assay_zcash::HEADER_LEN as u32 }>;

sp_api::decl_runtime_apis! {
    /// What a relayer needs, and the check of a proof.
    #[api_version(2)]
    pub trait ZcashRelayApi {
        /// Where the relay stands, once it has a checkpoint.
        fn status() -> Option<Status>;

        /// The last of `ids`, each the parent of the next, that the relay has. It searches down to `lowest`.
        fn last_known(ids: Vec<Hash>, lowest: Height) -> Option<Known>;

        /// The most headers in a batch whose first new one is at `height`.
        fn batch_limit(height: Height) -> u32;

        /// Checks that the best chain holds a transaction, and tells how deep.
        fn confirm(proof: Proof) -> Result<Confirmed<Included>, DispatchError>;
    }
}
