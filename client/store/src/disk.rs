//! A store's locked file: the database's blocks, and after them a stamp.
//!
//! The database never overwrites its last commit. So after one lost write it can show an earlier commit, whole
//! and sound, and nothing inside it tells. The stamp lies in a block of its own and says which commit is the last.
//! A writer removes it before its first change, and appends it when it closes the file.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 32 | the SHA-256 of the last commit's head record |
//! | 4 | the CRC-32 of `stamp` and that hash |

use crate::{
    error::{Error, Result, of_database},
    records::{checked, with_checksum},
};
use redb::{BackendError, StorageBackend, backends::FileBackend};
use std::{fs, ops::Bound::Unbounded, path::Path, sync::Arc};

/// The database's length is a multiple of this.
const BLOCK_LEN: u64 = 4096;
const STAMP_KEY: &[u8] = b"stamp";

/// The hash of a head record.
pub type Stamp = [u8; 32];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

pub struct Disk {
    blocks: Blocks,
    access: Access,
    /// The stamp of the last commit. There is none after a crash, or in a file from before there were stamps.
    pub stamp: Option<Stamp>,
}

impl Disk {
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        // Opening a FIFO would wait for its other end.
        if !fs::metadata(path)?.is_file() {
            return Err(Error::NotAStore);
        }
        let file = fs::File::options().read(true).write(access == Access::Write).open(path)?;
        let disk = Self::lock(file, access)?;
        // The database would take a file without blocks for a new one, and overwrite it.
        if disk.blocks.len().map_err(of_database)? == 0 {
            return Err(Error::NotAStore);
        }
        Ok(disk)
    }

    /// Takes the lock here and not in the database, since it must cover the stamp too.
    pub fn lock(file: fs::File, access: Access) -> Result<Self> {
        let file = FileBackend::new(file);
        let locked = match access {
            Access::Read => file.try_lock_shared_range(Unbounded, Unbounded),
            Access::Write => file.try_lock_range(Unbounded, Unbounded),
        };
        if !locked.map_err(of_database)? {
            return Err(Error::InUse);
        }
        let blocks = Blocks(Arc::new(file));
        let stamp = blocks.read_stamp().map_err(of_database)?;
        Ok(Self { blocks, access, stamp })
    }

    pub fn blocks(&self) -> Blocks {
        self.blocks.clone()
    }

    /// Cuts the stamp off the file, so that a crash cannot leave it behind a later commit.
    pub fn remove_stamp(&self) -> Result<()> {
        let len = self.blocks.len().map_err(of_database)?;
        self.blocks.set_len(len).map_err(of_database)?;
        self.blocks.sync_data().map_err(of_database)
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        if let (Access::Write, Some(stamp)) = (self.access, self.stamp) {
            // Without a stamp the file is still sound, and only slower to open.
            let _ = self.blocks.append_stamp(stamp);
        }
        // This releases the lock. If it fails, closing the file does.
        let _ = self.blocks.0.close();
    }
}

/// The file as the database sees it: without the stamp.
#[derive(Clone, Debug)]
pub struct Blocks(Arc<FileBackend>);

impl Blocks {
    /// A stamp that a crash has left incomplete counts as none.
    fn read_stamp(&self) -> Result<Option<Stamp>, BackendError> {
        let mut tail = vec![0; (self.0.len()? % BLOCK_LEN) as usize];
        self.0.read(self.len()?, &mut tail)?;
        Ok(checked(STAMP_KEY, &tail).ok().and_then(|stamp| stamp.try_into().ok()))
    }

    fn append_stamp(&self, stamp: Stamp) -> Result<(), BackendError> {
        self.0.write(self.len()?, &with_checksum(STAMP_KEY, stamp.into()))
    }
}

impl StorageBackend for Blocks {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.0.len()? / BLOCK_LEN * BLOCK_LEN)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.0.read(offset, out)
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.0.set_len(len)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.0.sync_data()
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.0.write(offset, data)
    }
}
