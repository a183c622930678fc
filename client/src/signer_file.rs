//! Secrets in files.

use crate::error::{Error, Result};
use assay_formats::{secret, text};
use assay_sdk::Signer;
use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

/// Reads a secret phrase or a `0x` seed. No error repeats the file's name, as a secret may stand in its place.
pub fn read_signer(path: &Path) -> Result<Signer> {
    let contents = secret::read(path).map_err(|error| match error {
        assay_formats::Error::ExposedSecret { .. } => error.into(),
        _ => Error::usage("InvalidSigner", "the signer's file cannot be read"),
    })?;
    let secret = text::from_bytes(&contents).map_err(|_| assay_sdk::Error::InvalidSecret)?;
    Ok(Signer::from_secret(&secret)?)
}

/// Puts `secret` in a new file that its owner alone can read. It never replaces a file.
pub fn write_secret(path: &Path, secret: &str) -> Result<()> {
    let created = File::options().write(true).create_new(true).mode(0o600).open(path);
    let mut file = created.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Error::usage("FileExists", format!("{path:?} exists, and may hold another secret"))
        }
        _ => Error::usage("UnwritableOutput", format!("cannot create {path:?}: {error}")),
    })?;
    writeln!(file, "{secret}").and_then(|()| file.sync_all()).map_err(|error| {
        // Part of a secret is of no use, and would stand in the way of the next try.
        let _ = fs::remove_file(path);
        Error::local("UnwritableOutput", format!("cannot write {path:?}: {error}"))
    })
}
