//! Fork choice, confirmations and pruning, for any chain's [`Rules`] and any [`Store`].
//!
//! The best chain is the one with the most work, and on a tie the one that came first. Its headers lie in a ring of
//! pages, so that each new header replaces the oldest. All other headers share one bounded list. A header is
//! final once the best chain has been [`Limits::depth`] above it, and no fork may then replace it.
//!
//! A batch takes three steps, and only the last writes: [`Chain::check`], [`Batch::verify`] and [`Chain::accept`].
//!
//! ```
//! use assay_header_chain::{Chain, Error, Header, Limits, MemoryStore, NetworkName};
//!
//! let limits = Limits { kept: 1_000, depth: 100, history: 10, fork_headers: 200 };
//! let checkpoint = Header { id: [7; 32], time: 1_700_000_000, work: 0, detail: () };
//! let mut chain = Chain::start(MemoryStore::default(), limits, 500, &[checkpoint])?;
//!
//! let confirmed = chain.confirm(NetworkName::new(), 500, &[7; 32])?;
//! assert_eq!(confirmed.confirmations, 1);
//! assert_eq!(chain.confirm(NetworkName::new(), 500, &[8; 32]), Err(Error::NotInBestChain));
//! # Ok::<(), Error>(())
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod batch;
mod chain;
mod confirmed;
mod eras;
mod error;
mod forks;
mod header;
mod invariants;
mod limits;
mod ring;
mod status;
mod store;
#[cfg(feature = "fixtures")]
pub mod synthetic;

pub use batch::{Batch, Link, Outcome, Rules, Verified};
pub use chain::{Chain, Known, State};
pub use confirmed::{Confirmed, Depth, Required, Unmet};
pub use eras::{Era, Eras, MAX_ERAS};
pub use error::Error;
pub use forks::ForkHeader;
pub use header::{Hash, Header, Height};
pub use limits::Limits;
pub use status::{NetworkName, Status};
pub use store::{MemoryStore, PAGE_LEN, Page, Store};

/// The seconds by which a header's time may be ahead of the verifier's clock, on both Zcash and Monero.
pub const MAX_SECONDS_AHEAD: u64 = 7_200;
