//! Follows Monero's headers from a checkpoint, and tells whether a transaction is in its best chain.
//!
//! This is all of `pallet-relay`, with [`Monero`] as its protocol.
//!
//! Anyone submits hashing blobs. The relay works out each one's difficulty and seed, and holds the seeds that it needs
//! as reserved RandomX keys. Other pallets ask through [`Relay`], which also checks a wallet's proof of a payment.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_monero_relay::{Address, Depth, Included, Output, Proof, Relay, Required};
//!
//! /// In another pallet's call, whose weight includes `Monero::confirm_weight(proof)`. Credit each output's key once.
//! fn paid_to<Monero>(shop: Address, proof: &Proof) -> Result<Vec<Output>, DispatchError>
//! where
//!     Monero: Relay<Proof = Proof, Transaction = Included>,
//! {
//!     let required = Required { network: "mainnet", depth: Depth::Final, max_age: 7_200 };
//!     let confirmed = Monero::confirm_transaction(proof, required)?;
//!     let payment = confirmed.what.payment.filter(|payment| payment.address == shop);
//!     Ok(payment.ok_or("it does not pay the shop")?.outputs)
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
pub use assay_monero::{
    Address, Checkpoint, Included, Network, Output, Payment, PaymentProof, Proof,
};
use frame_support::traits::ConstU32;
pub use pallet_relay::*;
pub use protocol::Monero;
use sp_runtime::DispatchError;
pub use weights::SubstrateWeight;

/// A valid hashing blob has under 100 bytes.
type MaxHeaderLen = ConstU32<128>;

sp_api::decl_runtime_apis! {
    /// What a relayer needs, and the check of a proof.
    #[api_version(2)]
    pub trait MoneroRelayApi {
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
