//! A typed client for a chain with Assay's pallets.
//!
//! Calls, events, storage and runtime APIs are generated from the runtime's metadata, in [`runtime`].
//! They are found by name, so the pallets may have any indices. Where a chain lacks an item, or has it
//! with other types, the result is [`Error::Incompatible`].
//!
//! ```no_run
//! use assay_sdk::{Endpoint, Signer, calls, runtime::sum_trie::events};
//! use assay_sum_trie::{Format, Leaf, Path, Query};
//!
//! # async fn example() -> assay_sdk::Result<()> {
//! let chain = Endpoint::new("ws://127.0.0.1:9944")?.connect().await?;
//! let mut sender = chain.sender(Signer::development("//Alice")?).await?;
//!
//! let outcome = sender.submit(&calls::create_trie(Format::Sum)).await?;
//! let events::Created { id, .. } = outcome.event()?;
//! sender.submit(&calls::update_trie(id, Leaf::hashed(b"alice", b"savings", 250))).await?;
//!
//! let state = chain.latest().await?;
//! let witness = state.prove(id, Query::Key(Path::of(b"alice"))).await?;
//! assert_eq!(witness.root.digest().sum, 250);
//! # Ok(())
//! # }
//! ```

mod accounts;
mod any_call;
mod blocks;
pub mod calls;
mod chain;
mod endpoint;
mod error;
mod generated;
mod import;
mod import_plan;
mod jobs;
mod layout;
mod mortality;
mod nonces;
mod notation;
mod outcome;
mod pending;
mod pipeline;
mod randomx;
pub mod relays;
mod room;
mod rpc;
mod sender;
mod signer;
mod snapshots;
mod state;
mod stop;
mod token;
mod trie_copy;
mod tries;
mod upgrade;
mod validators;
mod views;
mod witnessed;

pub use accounts::Funds;
pub use any_call::{AnyCall, parse_call, through_sudo};
pub use assay_store::ImportMode;
pub use blocks::{Block, Extrinsic};
pub use calls::{SeriesId, TrieId};
pub use chain::{Chain, Wait};
pub use endpoint::{Endpoint, is_loopback};
pub use error::{Error, NodeError, Refusal, Rejection, Result, TransactionReceipt};
pub use generated::{AccountId, Balance, Weight, runtime};
pub use import::{Imported, ImportedBatch};
pub use import_plan::ImportPlan;
pub use jobs::Job;
pub use notation::Described;
pub use outcome::Outcome;
pub use randomx::ResidentKey;
pub use sender::{Quote, Sender};
pub use signer::{Signer, is_well_known};
pub use snapshots::{PublishedRoot, SeriesRecord, Unit};
pub use state::State;
pub use stop::Stop;
pub use subxt;
pub use token::Token;
pub use tries::{TrieRecord, TrieStatus};
pub use upgrade::{RuntimeBlob, UnfitRuntime};
pub use validators::Finality;
pub use witnessed::WitnessedImport;
