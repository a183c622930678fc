//! The files that Assay's users bring and take away: tables, proof files, blocks and other data.
//!
//! ```
//! use assay_formats::table::{Layout, Table};
//! use assay_sum_trie::Format;
//!
//! let file = "key;value;weight\r\nalice;savings;250\r\nbob;checking;750\r\n";
//! let table: Table = Table::read(file.as_bytes(), Format::Sum, &Layout::default(), |_key| {})?;
//! assert_eq!(table.root()?.digest().sum, 1_000);
//! # Ok::<(), assay_formats::Error>(())
//! ```

mod account;
pub mod blocks;
pub mod data;
mod decimal;
pub mod equihash;
mod error;
pub mod hash_chain_file;
pub mod header_file;
mod hex_text;
mod json;
pub mod json_lines;
mod limits;
pub mod monero;
pub mod monero_wallet;
pub mod proof_file;
pub mod relay_proof;
pub mod secret;
pub mod table;
pub mod text;
pub mod zcash;

pub use account::from_ss58;
pub use decimal::Decimal;
pub use error::{
    Error, HexFault, Mismatch, Place, Result, TableFault, WeightFault, clip, list as quoted_list,
};
pub use json::Hex;
pub use limits::{MAX_JSON_CONTAINERS, MAX_JSON_VALUES};
