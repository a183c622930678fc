//! Monero: the rules for a header, alone or among its ancestors, and proofs of transactions and payments.
//!
//! A header is a [`HashingBlob`]. Monero's code is its specification: see
//! `handle_block_to_main_chain` in [`blockchain.cpp`][source].
//!
//! ```
//! use assay_header_chain::{Limits, MemoryStore};
//! use assay_monero::{Context, HISTORY, Network, synthetic::Builder};
//!
//! let mut builder = Builder::new(0, 0);
//! let checkpoint = builder.checkpoint(Network::regtest());
//! let limits = Limits { kept: 1_000, depth: 64, history: HISTORY, fork_headers: 128 };
//! let mut chain = checkpoint.start(MemoryStore::default(), limits)?;
//!
//! let blob = builder.next(120, [0; 32], 1)?;
//! let context = Context { network: &checkpoint.network, seeds: &checkpoint.seeds, now: 120 };
//! let batch = chain.check(&context, [&blob[..]])?;
//! // Every hash meets the first block's difficulty.
//! let verified = batch.verify(|proof| proof.judge([0xff; 32]).map(drop))?;
//! assert!(chain.accept(verified).is_best);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [source]: https://github.com/monero-project/monero/blob/v0.18.3.4/src/cryptonote_core/blockchain.cpp

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod blob;
mod block;
mod checkpoint;
mod difficulty;
mod error;
mod header;
pub mod merkle;
mod network;
mod payment;
mod proof;
mod rules;
mod seeds;
#[cfg(feature = "fixtures")]
pub mod synthetic;
mod transaction;
pub mod wire;

pub use blob::{HashingBlob, SeedHash, VerifiedHeader};
pub use block::{hashing_blob_of, transactions_of};
pub use checkpoint::Checkpoint;
pub use difficulty::{HISTORY, required_difficulty};
pub use error::{DecodeError, Error};
pub use header::{Detail, Header};
pub use network::{Era, MAX_SEED_LAG, Network};
pub use payment::{
    Address, MAX_MESSAGE_LEN, MAX_OUTPUTS, MAX_PREFIX_LEN, Message, Output, Payment, PaymentProof,
    Prover, SharedSecret,
};
pub use proof::{Included, Proof};
pub use rules::Context;
pub use seeds::{Seed, Seeds};
pub use transaction::Transaction;
