//! A signer whose secret is in a file.

use crate::error::{Error, Result};
use assay_formats::{data, text};
use assay_sdk::Signer;
use std::path::Path;

/// Reads a secret phrase or a `0x` seed. No error repeats the file's name, as a secret may stand in its place.
pub fn read_signer(path: &Path) -> Result<Signer> {
    let unreadable = |_| Error::usage("InvalidSigner", "the signer's file cannot be read");
    let contents = data::read_bounded(path).map_err(unreadable)?;
    let secret = text::from_bytes(&contents).map_err(|_| assay_sdk::Error::InvalidSecret)?;
    Ok(Signer::from_secret(&secret)?)
}
