//! Failures as the `assay` command reports them, and its signers' files.
//!
//! Programs take `assay-sdk` to talk to a node, `assay-formats` to read files, and `assay-miner` to
//! mine. Each of their errors converts into an [`Error`], which has the command's code and advice.
//!
//! ```
//! let failure = assay_client::Error::from(assay_formats::data::from_hex("0xg").unwrap_err());
//! assert_eq!(failure.code, "InvalidHex");
//! ```

mod error;
mod signer_file;

pub use error::{Error, ErrorKind, Result};
pub use signer_file::{read_signer, write_secret};
