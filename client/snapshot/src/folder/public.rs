//! Keeps private files out of the folders that are there to be hosted.

use super::{Folder, MANIFEST, PAGE, PUBLIC, RECEIPTS, UNFINISHED};
use crate::error::{Error, Result};
use std::{
    fs, io,
    path::{self, Component, Path, PathBuf},
};

/// Rejects a `path`, which need not exist, that lies in any snapshot's public folder.
pub fn check_private(path: &Path) -> Result<()> {
    match resolve(path)?.ancestors().find(|folder| is_public(folder)) {
        Some(public) => Err(Error::InPublicFolder { public: public.into() }),
        None => Ok(()),
    }
}

impl Folder {
    /// Rejects a `path` where the receipts would be public, or whose public folder holds any other file.
    pub fn check_place(path: &Path) -> Result<()> {
        check_private(path)?;
        let resolved = resolve(path)?;
        if resolved.ends_with(PUBLIC) {
            return Err(Error::InPublicFolder { public: resolved });
        }

        let public = resolved.join(PUBLIC);
        let unwritable = |cause| Error::Unwritable { path: public.clone(), cause };
        if !public.exists() {
            return Ok(());
        }
        for entry in fs::read_dir(&public).map_err(unwritable)? {
            let entry = entry.map_err(unwritable)?;
            if ![PAGE, MANIFEST, UNFINISHED].iter().any(|name| entry.file_name() == *name) {
                return Err(Error::StrayPublicFile(entry.path()));
            }
        }
        Ok(())
    }

    /// As [`check_private`], counting the public folder that a build in `path` is about to make.
    pub fn check_salt_place(path: &Path, salt_file: &Path) -> Result<()> {
        let public = resolve(&path.join(PUBLIC))?;
        if resolve(salt_file)?.starts_with(&public) {
            return Err(Error::InPublicFolder { public });
        }
        check_private(salt_file)
    }
}

/// Whether `folder` is a snapshot's public folder, or a copy of one under any name.
fn is_public(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    let is_original = folder.ends_with(PUBLIC) && folder.with_file_name(RECEIPTS).exists();
    let is_copy = has(PAGE) && has(MANIFEST) && !has(RECEIPTS);
    is_original || is_copy
}

/// Where `path` leads, past every link and `..`. Unlike `canonicalize`, this takes parts that do not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let unwritable = |cause: io::Error| Error::Unwritable { path: path.into(), cause };
    let mut resolved = PathBuf::new();
    for part in path::absolute(path).map_err(unwritable)?.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}
