//! Text files, with errors that name them.

use crate::Result;
use assay_formats::text;
use std::{fs, path::Path};

/// Reads and parses a text file. `None` if there is no such file.
pub fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let parsed = text::read(path).map_err(Into::into).and_then(|text| parse(&text));
    Ok(Some(parsed.map_err(|error| format!("{path:?}: {error}"))?))
}

/// Writes a file unless that would not change it, so that Cargo rebuilds nothing for it.
pub fn write(path: &Path, contents: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, contents));
    Ok(written.map_err(|error| format!("cannot write {path:?}: {error}"))?)
}
