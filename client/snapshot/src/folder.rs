//! A snapshot's folder. Each file gets its name once it is whole, and the manifest comes last.

use crate::{
    build::Snapshot,
    error::{Error, Result},
    heading::{Heading, Unit},
    json::{self, Version},
    page,
    receipt::Receipt,
    spool::spool,
};
use assay_formats::data;
use assay_sum_trie::Root;
use serde::{Deserialize, Serialize};
use std::{
    fmt::Display,
    fs::{self, File, TryLockError},
    io::{self, BufReader, Write},
    ops::ControlFlow,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

const RECEIPTS: &str = "receipts.jsonl";
const PAGE: &str = "check.html";
const MANIFEST: &str = "snapshot.json";
const UNFINISHED: &str = ".unfinished";
const BUFFER_LEN: usize = 1 << 20;
const OWNER_ALONE: u32 = 0o600;
const ANYONE: u32 = 0o666;

/// What is public of a snapshot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(skip_deserializing)]
    version: Version,
    /// Its root.
    #[serde(with = "json::root")]
    pub root: Root,
    /// What its publisher calls it.
    pub label: String,
    /// What its weights count.
    pub unit: Unit,
    /// The number of rows.
    pub rows: u64,
    /// The leaves for each row.
    pub split: u8,
}

impl Manifest {
    /// Its label and unit.
    pub fn heading(&self) -> Heading {
        Heading { label: self.label.clone(), unit: self.unit.clone() }
    }
}

/// A folder with a complete snapshot.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
}

impl Folder {
    /// Writes the receipts, the page and the manifest. It replaces only the same snapshot.
    ///
    /// `on_receipt` is called after each receipt, and can stop the work.
    pub fn write(
        path: &Path,
        snapshot: &Snapshot,
        on_receipt: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Self> {
        let Heading { label, unit } = snapshot.heading.clone();
        let rows = snapshot.rows() as u64;
        let manifest = Manifest {
            version: Version,
            root: snapshot.root(),
            label,
            unit,
            rows,
            split: snapshot.split,
        };
        let folder = Self { path: path.into(), manifest };

        let lock = folder.claim()?;
        folder.write_file(RECEIPTS, OWNER_ALONE, |file| {
            folder.write_receipts(file, snapshot, on_receipt)
        })?;
        let manifest = serde_json::to_string_pretty(&folder.manifest)
            .map_err(|error| folder.unwritable(error))?;
        for (name, text) in [(PAGE, page::for_manifest(&manifest)), (MANIFEST, manifest + "\n")] {
            folder.write_file(name, ANYONE, |mut file| {
                file.write_all(text.as_bytes()).map_err(|error| folder.unwritable(error))
            })?;
        }
        lock.sync_all().map_err(|error| folder.unwritable(error))?;
        Ok(folder)
    }

    /// Reads a folder's manifest.
    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(MANIFEST);
        if !file.exists() {
            return Err(Error::NoSnapshot(path.into()));
        }
        let manifest = json::parse("manifest", &data::read_bounded(&file)?);
        let manifest = manifest
            .map_err(|error| Error::DamagedFolder { path: file, cause: error.to_string() })?;
        Ok(Self { path: path.into(), manifest })
    }

    /// What is public of its snapshot.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Checks that the first receipt holds under the manifest's root, label and unit.
    pub fn check_manifest(&self) -> Result<()> {
        let first =
            self.receipts()?.next().ok_or_else(|| self.damaged_receipts("it is empty"))??;
        let checked = first.check(&self.manifest.root);
        let checked = checked.and_then(|_| first.heading().check_against(&self.manifest.heading()));
        checked.map_err(|error| Error::DamagedFolder {
            path: self.path.clone(),
            cause: error.to_string(),
        })
    }

    /// The receipts, unchecked, in the order of the table.
    pub fn receipts(&self) -> Result<impl Iterator<Item = Result<Receipt>>> {
        let file =
            File::open(self.path.join(RECEIPTS)).map_err(|error| self.damaged_receipts(error))?;
        let receipts =
            serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER_LEN, file));
        Ok(receipts
            .into_iter()
            .map(|receipt| receipt.map_err(|error| self.damaged_receipts(error))))
    }

    pub(crate) fn damaged_receipts(&self, cause: impl Display) -> Error {
        Error::DamagedFolder { path: self.path.join(RECEIPTS), cause: cause.to_string() }
    }

    /// Makes the folder, and locks it for as long as the result lives.
    fn claim(&self) -> Result<File> {
        let opened = fs::create_dir_all(&self.path).and_then(|()| File::open(&self.path));
        let lock = opened.map_err(|error| self.unwritable(error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::FolderInUse(self.path.clone()),
            TryLockError::Error(error) => self.unwritable(error),
        })?;

        let is_ours = |root: Root| root == self.manifest.root;
        let is_manifest_free = !self.path.join(MANIFEST).exists()
            || Self::open(&self.path).is_ok_and(|old| is_ours(old.manifest.root));
        let are_receipts_free = !self.path.join(RECEIPTS).exists()
            || self.receipts()?.next().is_none_or(|first| first.is_ok_and(|old| is_ours(old.root)));
        if !(is_manifest_free && are_receipts_free) {
            return Err(Error::FolderTaken(self.path.clone()));
        }
        Ok(lock)
    }

    fn write_receipts(
        &self,
        file: &File,
        snapshot: &Snapshot,
        mut on_receipt: impl FnMut() -> ControlFlow<()>,
    ) -> Result<()> {
        let mut rows = 0..snapshot.rows();
        let next_chunk = || {
            let mut chunk = Vec::with_capacity(2 * BUFFER_LEN);
            while chunk.len() < BUFFER_LEN
                && let Some(index) = rows.next()
            {
                let receipt = snapshot.receipt(index)?;
                serde_json::to_writer(&mut chunk, &receipt)
                    .map_err(|error| self.unwritable(error))?;
                chunk.push(b'\n');
                if on_receipt().is_break() {
                    return Err(Error::Stopped);
                }
            }
            Ok(chunk)
        };
        spool(file, next_chunk).map_err(|error| self.unwritable(error))?
    }

    fn write_file(
        &self,
        name: &str,
        mode: u32,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let unfinished = self.path.join(UNFINISHED);
        // One that a killed build left may have another mode.
        let _ = fs::remove_file(&unfinished);
        let created = File::options().write(true).create_new(true).mode(mode).open(&unfinished);
        let file = created.map_err(|error| self.unwritable(error))?;
        let finish =
            || file.sync_all().and_then(|()| fs::rename(&unfinished, self.path.join(name)));
        let written = fill(&file).and_then(|()| finish().map_err(|error| self.unwritable(error)));
        if written.is_err() {
            let _ = fs::remove_file(&unfinished);
        }
        written
    }

    fn unwritable(&self, cause: impl Into<io::Error>) -> Error {
        Error::Unwritable { path: self.path.clone(), cause: cause.into() }
    }
}
