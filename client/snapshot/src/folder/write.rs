//! Writes a folder. Each file gets its name once it is whole, and the manifest comes last.

use super::{
    Folder, INDEX, KEY_INDEX, MANIFEST, Manifest, PAGE, PUBLIC, RECEIPTS, UNFINISHED,
    lines::Indexes, manifests_in,
};
use crate::{
    build::Snapshot,
    error::{Error, Result},
    heading::Heading,
    json::Version,
    page::page_for,
};
use assay_sum_trie::Root;
use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    ops::ControlFlow,
    os::unix::fs::OpenOptionsExt,
    path::Path,
    slice,
};

const OWNER_ALONE: u32 = 0o600;
const ANYONE: u32 = 0o666;

impl Folder {
    /// Writes the receipts and their indexes to `path`, and the page and the manifest to `public` within it. It replaces only the
    /// same snapshot.
    ///
    /// `on_receipt` is called after each receipt, and can stop the work.
    pub fn write(
        path: &Path,
        snapshot: &Snapshot,
        on_receipt: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Self> {
        let Heading { label, unit } = snapshot.heading.clone();
        let manifest = Manifest {
            version: Version,
            root: snapshot.root(),
            label,
            unit,
            rows: snapshot.rows() as u64,
            split: snapshot.split,
        };
        let folder = Self { path: path.into(), manifest };

        Self::check_place(path)?;
        let lock = folder.claim()?;
        let mut indexes = Indexes::default();
        folder.write_file(path, RECEIPTS, OWNER_ALONE, |file| {
            folder.write_receipts(file, snapshot, &mut indexes, on_receipt)
        })?;
        for (name, index) in [(INDEX, indexes.by_weight), (KEY_INDEX, indexes.by_key)] {
            folder.write_file(path, name, OWNER_ALONE, |file| {
                index.write(file).map_err(|error| folder.unwritable(error))
            })?;
        }
        folder.write_public_files()?;
        folder.remove_public_files_beside_receipts().map_err(|error| folder.unwritable(error))?;
        lock.sync_all().map_err(|error| folder.unwritable(error))?;
        Ok(folder)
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
        let is_manifest_free = manifests_in(&self.path)
            .all(|file| Manifest::read(&file).is_ok_and(|old| is_ours(old.root)));
        let are_receipts_free = !self.path.join(RECEIPTS).exists()
            || self.receipts()?.next().is_none_or(|first| first.is_ok_and(|old| is_ours(old.root)));
        if !(is_manifest_free && are_receipts_free) {
            return Err(Error::FolderTaken(self.path.clone()));
        }
        Ok(lock)
    }

    fn write_public_files(&self) -> Result<()> {
        let public = self.path.join(PUBLIC);
        fs::create_dir_all(&public).map_err(|error| self.unwritable(error))?;
        let manifest =
            serde_json::to_string_pretty(&self.manifest).map_err(|error| self.unwritable(error))?;
        let page =
            page_for(slice::from_ref(&self.manifest)).map_err(|error| self.unwritable(error))?;
        for (name, text) in [(PAGE, page), (MANIFEST, manifest + "\n")] {
            self.write_file(&public, name, ANYONE, |mut file| {
                file.write_all(text.as_bytes()).map_err(|error| self.unwritable(error))
            })?;
        }
        Ok(())
    }

    /// A page that release 32d9b40 left beside the receipts invites hosting them with it.
    fn remove_public_files_beside_receipts(&self) -> io::Result<()> {
        let [page, manifest] = [PAGE, MANIFEST].map(|name| self.path.join(name));
        if !manifest.exists() {
            return Ok(());
        }
        if page.exists() {
            fs::remove_file(page)?;
        }
        fs::remove_file(manifest)
    }

    /// The file and its name are on disk when this returns, so a power cut cannot keep a later file without it.
    fn write_file(
        &self,
        folder: &Path,
        name: &str,
        mode: u32,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let unfinished = folder.join(UNFINISHED);
        // One that a killed build left may have another mode.
        let _ = fs::remove_file(&unfinished);
        let created = File::options().write(true).create_new(true).mode(mode).open(&unfinished);
        let file = created.map_err(|error| self.unwritable(error))?;
        let finish = || {
            file.sync_all()?;
            fs::rename(&unfinished, folder.join(name))?;
            File::open(folder)?.sync_all()
        };
        let written = fill(&file).and_then(|()| finish().map_err(|error| self.unwritable(error)));
        if written.is_err() {
            let _ = fs::remove_file(&unfinished);
        }
        written
    }

    pub(super) fn unwritable(&self, cause: impl Into<io::Error>) -> Error {
        Error::Unwritable { path: self.path.clone(), cause: cause.into() }
    }
}
