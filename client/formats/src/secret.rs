//! Files that hold a secret: a signer's phrase, or a snapshot's salt.

use crate::{
    data,
    error::{Error, Result},
};
use std::{os::unix::fs::PermissionsExt, path::Path};

/// The permission bits of a file's group and of everyone else.
const OTHER_USERS: u32 = 0o077;

/// Reads a file that only its owner may use. A pipe, or `-` for standard input, has no such check.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let contents = data::read_bounded(path)?;
    if path.is_file() {
        let mode = path.metadata()?.permissions().mode() & 0o777;
        if mode & OTHER_USERS != 0 {
            return Err(Error::ExposedSecret { mode });
        }
    }
    Ok(contents)
}
