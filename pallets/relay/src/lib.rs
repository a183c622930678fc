//! What the Zcash and Monero relays share, and the trait through which other pallets ask either.
//!
//! ```
//! use assay_pallet_relay::Relay;
//! use frame_support::pallet_prelude::*;
//!
//! /// In another pallet's call, whose weight includes `R::confirm_weight(proof)`.
//! fn settled<R: Relay>(proof: &R::Proof, now: u64) -> Result<R::Transaction, DispatchError> {
//!     let confirmed = R::confirm_transaction(proof)?;
//!     ensure!(confirmed.confirmations >= 30, "too few confirmations");
//!     ensure!(now.saturating_sub(confirmed.tip_time) < 3_600, "the relay has fallen behind");
//!     Ok(confirmed.what)
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
pub mod benchmarking;
mod charging;
mod errors;
mod storage;
mod weights;

pub use assay_header_chain::{Confirmed, Error as ChainError};
pub use charging::{Usage, take_free_quota};
use frame_support::pallet_prelude::{DispatchError, Weight};
pub use storage::{ForkList, Metered, RelayStorage, Tally};
pub use weights::{WeightInfo, Weightless};

/// Another chain, for other pallets. This emits no event, and the caller charges its weight.
///
/// Anyone can copy a proof, and one transaction can have proofs in several blocks in turn. Credit what a transaction
/// says, never the sender, and record its id.
pub trait Relay {
    /// Shows that a block holds a transaction.
    type Proof;
    /// What a proof shows of its transaction.
    type Transaction;

    /// Checks that the best chain holds the transaction, and tells how deep.
    fn confirm_transaction(
        proof: &Self::Proof,
    ) -> Result<Confirmed<Self::Transaction>, DispatchError>;

    /// The most that [`Self::confirm_transaction`] takes.
    fn confirm_weight(proof: &Self::Proof) -> Weight;
}
