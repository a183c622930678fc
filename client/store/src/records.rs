//! What a store's file holds: a redb database with these tables.
//!
//! | Table | Key | Value |
//! | --- | --- | --- |
//! | `assay` | `version` | in four little-endian bytes: 1, or 2 while there is a journal |
//! | `assay` | `head` | a [`Head`] |
//! | `assay` | `journal`, and a big-endian number from 0 | a [`JournalEntry`], whose batch is in the head but not in `pages` |
//! | `pages` | a page's id, without its length | the page |
//! | `history` | a rising number, big-endian | an [`Undo`] |
//!
//! Records are in SCALE. Each value but the version ends in the CRC-32 of its key and itself, since the
//! database checks its own sums only after a crash. The stamp of [`crate::disk`] follows the database.

use crate::error::{Error, Result};
use assay_sum_trie::{Change, PageId, Root, Trie};
use codec::{Decode, DecodeAll, Encode};
use redb::TableDefinition;

pub type Table = TableDefinition<'static, &'static [u8], &'static [u8]>;

pub const META: Table = Table::new("assay");
pub const PAGES: Table = Table::new("pages");
pub const HISTORY: Table = Table::new("history");
pub const VERSION_KEY: &[u8] = b"version";
pub const HEAD_KEY: &[u8] = b"head";
pub const VERSION: u32 = 1;
/// A program that knows no journal would show old leaves under the new root, so it must not open such a file.
pub const VERSION_WITH_JOURNAL: u32 = 2;

/// All of a store but its pages and its history.
#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub struct Head {
    pub trie: Trie,
    pub link: Option<Link>,
    /// The history has the numbers from this, up to `next_undo`.
    pub first_undo: u64,
    pub next_undo: u64,
}

/// The witnessed trie that a store follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Link {
    /// The hash of the chain's block 0.
    pub genesis: [u8; 32],
    /// The trie's id there.
    pub id: u64,
    /// The root that the chain had when it was last asked.
    pub root: Root,
    /// The number of the highest block that it has shown.
    pub block: u64,
}

/// The way back from one batch.
#[derive(Encode, Decode)]
pub struct Undo {
    /// The root before the batch.
    pub root: Root,
    pub changes: Vec<Change>,
}

/// A batch whose pages are not yet written back.
#[derive(Encode, Decode)]
pub struct JournalEntry {
    pub before: Trie,
    pub changes: Vec<Change>,
}

pub fn journal_key(number: u64) -> Vec<u8> {
    [&b"journal"[..], &number.to_be_bytes()].concat()
}

/// Without the length, a page lies among those below it.
pub fn page_key(id: &PageId) -> Vec<u8> {
    id.encode().split_off(1)
}

pub fn with_checksum(key: &[u8], mut value: Vec<u8>) -> Vec<u8> {
    value.extend(checksum(key, &value));
    value
}

pub fn checked<'a>(key: &[u8], stored: &'a [u8]) -> Result<&'a [u8]> {
    match stored.split_last_chunk() {
        Some((value, stated)) if *stated == checksum(key, value) => Ok(value),
        _ => Err(Error::Damaged),
    }
}

pub fn decode<T: Decode>(mut value: &[u8]) -> Result<T> {
    T::decode_all(&mut value).map_err(|_| Error::Damaged)
}

fn checksum(key: &[u8], value: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(value);
    hasher.finalize().to_le_bytes()
}
