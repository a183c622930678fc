//! The folder in which Wasmtime keeps compiled runtimes from one start to the next.
//!
//! Wasmtime runs whatever it finds there, so the folder is used only if no other user can change it.
//! Its entries are Zstandard frames without a checksum, in which a flipped bit would become wrong machine
//! code. [`seal`] rewrites them with one, which Wasmtime then verifies on every read. An entry that an
//! earlier process left without one is deleted.

use directories::BaseDirs;
use rustix::process::geteuid;
use sc_executor::{HostFunctions, WasmExecutor};
use std::{
    fs::{self, DirBuilder, File},
    io::{self, Read, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};
use tempfile::NamedTempFile;

/// `Content_Checksum_flag` in the fifth byte of a frame; see section 3.1.1.1.1 of RFC 8878.
const CHECKSUM_FLAG: u8 = 0b100;

/// An older entry without a checksum may have been damaged on disk since it was written.
const MAX_UNSEALED_AGE: Duration = Duration::from_secs(30 * 60);

/// `None` if the cache cannot be used.
static FOLDER: OnceLock<Option<PathBuf>> = OnceLock::new();

/// The path to give an executor, unless the cache cannot be used.
pub fn folder() -> Option<&'static Path> {
    let warn = |error: &_| log::warn!("Compiled runtimes are not cached: {error}");
    FOLDER.get_or_init(|| open_users_folder().inspect_err(warn).ok()).as_deref()
}

/// An executor that uses the cache. A host function that it lacks fails only if it is called.
pub fn executor<H: HostFunctions>() -> WasmExecutor<H> {
    let mut builder = WasmExecutor::builder().with_allow_missing_host_functions(true);
    if let Some(folder) = folder() {
        builder = builder.with_cache_path(folder);
    }
    builder.build()
}

/// Keeps the runtimes that were compiled so far for later starts. A failure costs one more compilation.
pub fn seal() {
    let Some(Some(folder)) = FOLDER.get() else { return };
    for entry in unsealed_entries(folder).filter(|entry| is_fresh(entry)) {
        if let Err(error) = add_checksum(&entry) {
            log::debug!("{entry:?} is not kept: {error}");
        }
    }
}

fn open_users_folder() -> io::Result<PathBuf> {
    let user = BaseDirs::new().ok_or_else(|| io::Error::other("the user has no home folder"))?;
    let folder = user.cache_dir().join("assay-node");
    open(&folder).map_err(|error| io::Error::other(format!("{folder:?}: {error}")))
}

/// Returns the folder's path without symbolic links, which could be changed after the check.
fn open(folder: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let folder = folder.canonicalize()?;
    ensure_private(&folder)?;
    for entry in unsealed_entries(&folder) {
        match fs::remove_file(entry) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(folder)
}

fn ensure_private(folder: &Path) -> io::Result<()> {
    const OTHERS_ENTER: u32 = 0o077;
    const OTHERS_WRITE: u32 = 0o022;
    const STICKY: u32 = 0o1000;
    let user = geteuid().as_raw();

    let own = folder.metadata()?;
    if own.uid() != user || own.mode() & OTHERS_ENTER != 0 {
        return Err(io::Error::other("it must be the user's own, with mode 700"));
    }
    for ancestor in folder.ancestors().skip(1) {
        let metadata = ancestor.metadata()?;
        let has_trusted_owner = [user, 0].contains(&metadata.uid());
        // In a sticky folder, such as /tmp, only an entry's owner can replace it.
        let is_shared = metadata.mode() & OTHERS_WRITE != 0 && metadata.mode() & STICKY == 0;
        if !has_trusted_owner || is_shared {
            return Err(io::Error::other(format!("other users can write to {ancestor:?}")));
        }
    }
    Ok(())
}

/// Wasmtime's layout is `modules/COMPILER/HASH`. Names with an extension are its statistics and drafts.
fn unsealed_entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = children(folder.join("modules")).flat_map(children);
    files.filter(|file| file.extension().is_none() && !has_checksum(file))
}

fn children(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(Result::ok).map(|entry| entry.path())
}

fn is_fresh(entry: &Path) -> bool {
    let written = entry.metadata().and_then(|metadata| metadata.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < MAX_UNSEALED_AGE))
}

fn has_checksum(entry: &Path) -> bool {
    let mut header = [0; 5];
    let read = File::open(entry).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header[4] & CHECKSUM_FLAG != 0
}

fn add_checksum(entry: &Path) -> io::Result<()> {
    let code = zstd::decode_all(File::open(entry)?)?;
    let folder = entry.parent().ok_or(io::ErrorKind::NotFound)?;
    let draft = NamedTempFile::with_suffix_in(".draft", folder)?;
    let mut encoder = zstd::Encoder::new(draft, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    encoder.write_all(&code)?;
    encoder.finish()?.persist(entry)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;
    use tempfile::TempDir;

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn a_folder_that_others_can_enter_or_replace_is_not_used() {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().join("cache");
        for (parents_mode, mode, is_used) in [
            (0o755, 0o700, true),
            (0o1777, 0o700, true),
            (0o775, 0o700, false),
            (0o700, 0o755, false),
        ] {
            fs::create_dir_all(&folder).unwrap();
            set_mode(&folder, mode);
            set_mode(parent.path(), parents_mode);
            assert_eq!(open(&folder).is_ok(), is_used, "{parents_mode:o} {mode:o}");
        }
    }

    #[test]
    fn no_flipped_bit_of_a_sealed_entry_is_read_as_other_code() {
        let parent = TempDir::new().unwrap();
        set_mode(parent.path(), 0o700);
        let folder = open(&parent.path().join("cache")).unwrap();
        let entry = folder.join("modules/compiler/hash");
        fs::create_dir_all(entry.parent().unwrap()).unwrap();
        let code = b"some machine code, some machine code, and the end";
        fs::write(&entry, zstd::encode_all(&code[..], 3).unwrap()).unwrap();
        add_checksum(&entry).unwrap();
        let sealed = fs::read(&entry).unwrap();

        let read_at_start = |contents: &[u8]| {
            fs::write(&entry, contents).unwrap();
            open(&folder).unwrap();
            File::open(&entry).and_then(zstd::decode_all).ok()
        };
        assert_eq!(read_at_start(&sealed).unwrap(), code);
        for bit in 0..8 * sealed.len() {
            let mut damaged = sealed.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(read_at_start(&damaged).is_none_or(|read| read == code), "bit {bit}");
        }
    }
}
