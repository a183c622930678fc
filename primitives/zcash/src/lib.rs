//! Zcash: the rules for a header, alone or among its ancestors, and proofs of transactions.
//!
//! The rules are those of the [Zcash protocol specification][spec], under "Block Header Encoding and Consensus" and
//! "Difficulty adjustment". Hashes of blocks and of transactions are in the order in which explorers show them.
//! Merkle roots and their siblings are in the order in which they are hashed.
//!
//! ```
//! use assay_header_chain::{Limits, MemoryStore};
//! use assay_zcash::{Context, MAX_HISTORY, Network, synthetic::Builder};
//!
//! let network = Network::regtest();
//! let mut builder = Builder::new(network.clone(), 0, 1_000);
//! let limits = Limits { kept: 1_000, depth: 600, history: MAX_HISTORY, fork_headers: 600 };
//! let mut chain = builder.checkpoint().start(MemoryStore::default(), limits)?;
//!
//! let header = builder.unsolved(1_075, [0; 32])?;
//! let batch = chain.check(&Context { network: &network, now: 1_100 }, [&header[..]])?;
//! assert!(batch.verify(|proof| proof.verify()).is_err());
//! # Ok::<(), assay_zcash::Error>(())
//! ```
//!
//! [spec]: https://github.com/zcash/zips/blob/eb4d630172091ffb74b95ee8776aed8b65afd6b3/protocol/protocol.tex

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod checkpoint;
mod difficulty;
mod error;
mod header;
pub mod merkle;
mod network;
mod proof;
mod rules;
mod standalone;
#[cfg(feature = "fixtures")]
pub mod synthetic;
mod transaction;
pub mod wire;

pub use checkpoint::Checkpoint;
pub use difficulty::required_bits;
pub use error::Error;
pub use header::{
    Detail, HEADER_LEN, Header, INPUT_LEN, MAX_SUBMITTED_LEN, MIN_VERSION, ParsedHeader,
    SOLUTION_PREFIX,
};
pub use network::{
    Era, EraRules, MAX_HISTORY, MAX_WINDOW, Network, PERSONALIZATION, PublicNetwork,
};
pub use proof::{Included, Output, Proof};
pub use rules::Context;
pub use standalone::{Candidate, VerifiedHeader, verify_header};
pub use transaction::{Digests, MAX_TRANSACTION_LEN, Transaction, TransactionBytes, Transparent};
