//! Sparse Merkle tries and sum tries, byte for byte those of [`pokt-network/smt`][smt] with SHA-256.
//!
//! A key's [`Path`] is its SHA-256; at depth `d`, bit `d` of the path picks the child. A subtree of
//! one leaf is that leaf, whatever its depth, so a [`Root`] depends on the contents alone.
//!
//! | Node | Plain preimage | A sum trie appends |
//! | --- | --- | --- |
//! | leaf | `00 ‖ path ‖ value` | `be64(weight) ‖ be64(1)` |
//! | inner | `01 ‖ left digest ‖ right digest` | `be64(sum) ‖ be64(count)` |
//!
//! A digest is the preimage's SHA-256, followed in a sum trie by the preimage's last 16 bytes. An
//! empty subtree's digest is all zeros. Sums and counts never wrap: an overflow is an error.
//!
//! ```
//! use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Native, Query};
//!
//! let leaf = Leaf::hashed(b"alice", b"account 1", 250);
//! let mut trie = MemoryTrie::new(Format::Sum);
//! trie.apply(&Batch::single(Change::Set(leaf)))?;
//! let proven = trie.prove(Query::Key(leaf.path))?;
//! proven.proof.verify::<Native>(&trie.root(), &proven.claim)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [smt]: https://github.com/pokt-network/smt/tree/v0.14.1

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod batch;
mod consistency;
mod digest;
mod dismantle;
mod leaves;
#[cfg(feature = "std")]
mod memory;
mod multiproof;
mod node;
mod page;
pub mod page_digests;
mod page_id;
mod path;
mod position;
mod proof;
mod prove;
mod rebuild;
mod rules;
mod sha256;
pub mod snapshot;
mod store;
mod trie;
mod update;

pub use batch::{Batch, Change};
pub use digest::{Digest, Format, Root};
#[cfg(feature = "std")]
pub use memory::MemoryTrie;
pub use multiproof::{Multiproof, MultiproofError, VerifiedMultiproof};
pub use node::{Leaf, Node, ValueHash};
pub use page::{MAX_PAGE_LEN, MAX_PAGES_ON_PATH, PAGE_LEVELS};
pub use page_id::PageId;
pub use path::{MAX_DEPTH, Path};
pub use proof::{Claim, CompactProof, Proof, ProofError};
pub use prove::{ProvenClaim, Query};
pub use rebuild::root_of;
pub use sha256::{Native, Sha256};
pub use store::{Changeset, Footprint, Meter, PageStore, Step, Tally, Unmetered};
pub use trie::{Error, Trie};
