//! A store's file, with the transaction that is open on it.

use crate::{
    disk::{Access, Disk, Stamp},
    draft::Draft,
    error::{Error, Result, of_database},
    guard::{drop_guarded, guarded},
    records::{
        HEAD_KEY, Head, META, PAGES, Table, VERSION, VERSION_KEY, VERSION_WITH_JOURNAL, checked,
        decode, with_checksum,
    },
};
use assay_sum_trie::{Native, Sha256};
use codec::Encode;
use redb::{
    Builder, CursorError, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction,
    ReadableDatabase, ReadableTable, TableError, WriteTransaction,
};
use std::{io, mem, ops::Bound::Included, path::Path};

const READER_CACHE_LEN: usize = 16 << 20;
/// Changes that pass it go to disk before their commit.
const WRITER_CACHE_LEN: usize = 128 << 20;

/// Returns the checked value of a key in one table.
pub type Lookup<'a> = &'a dyn Fn(&[u8]) -> Result<Option<Vec<u8>>>;

pub struct File {
    handle: Handle,
    disk: Disk,
    /// A new file is a draft until its first commit.
    draft: Option<Draft>,
}

/// A transaction comes before its database, so that it is dropped first.
enum Handle {
    Reader {
        transaction: ReadTransaction,
        _database: ReadOnlyDatabase,
    },
    Writer {
        /// There is none after a failure, so that half of a change is never committed.
        transaction: Option<Box<WriteTransaction>>,
        database: Database,
    },
    Closed,
}

impl File {
    /// Makes a file, which appears at `path` with its first commit.
    pub fn create(path: &Path) -> Result<Self> {
        let cannot_create = |error: io::Error| Error::Disk(error.to_string());
        let draft = Draft::new(path).map_err(cannot_create)?;
        let disk = Disk::lock(draft.file().try_clone().map_err(cannot_create)?, Access::Write)?;
        let mut builder = Builder::new();
        let database = builder.set_cache_size(WRITER_CACHE_LEN).create_with_backend(disk.blocks());
        let handle = Handle::writer(database.map_err(of_database)?)?;
        let mut file = Self { handle, disk, draft: Some(draft) };
        file.change(|transaction| transaction.open_table(PAGES).map(drop).map_err(of_database))?;
        file.set_version(VERSION)?;
        Ok(file)
    }

    pub fn set_version(&mut self, version: u32) -> Result<()> {
        self.change(|transaction| {
            let mut meta = transaction.open_table(META).map_err(of_database)?;
            meta.insert(VERSION_KEY, &version.to_le_bytes()[..]).map(drop).map_err(of_database)
        })
    }

    /// Opens a file for writing, and returns the head of its last commit.
    pub fn open(path: &Path) -> Result<(Self, Head)> {
        let disk = Disk::open(path, Access::Write)?;
        let handle = guarded(|| {
            let database = builder(&disk, WRITER_CACHE_LEN).create_with_backend(disk.blocks());
            let database = database.map_err(of_database)?;
            check_version(&database.begin_read().map_err(of_database)?)?;
            Handle::writer(database)
        });
        let (file, head) = Self::with_head(handle, disk)?;
        file.disk.remove_stamp()?;
        Ok((file, head))
    }

    /// Opens a file for reading, and returns the head of its last commit. After a crash it calls `repair` first.
    pub fn open_read_only(
        path: &Path,
        repair: impl FnOnce() -> Result<()>,
    ) -> Result<(Self, Head)> {
        if let Some(opened) = Self::open_unless_crashed(path)? {
            return Ok(opened);
        }
        repair()?;
        // The repair has found the file sound, so only a failed write can have left it unfinished.
        let unwritten = || Error::Disk("its repair after a crash cannot be written".into());
        Self::open_unless_crashed(path)?.ok_or_else(unwritten)
    }

    fn open_unless_crashed(path: &Path) -> Result<Option<(Self, Head)>> {
        let disk = Disk::open(path, Access::Read)?;
        let handle = guarded(|| {
            let builder = builder(&disk, READER_CACHE_LEN);
            let database = match builder.open_read_only_with_backend(disk.blocks()) {
                Err(DatabaseError::RepairAborted) => return Ok(None),
                opened => opened.map_err(of_database)?,
            };
            let transaction = database.begin_read().map_err(of_database)?;
            check_version(&transaction)?;
            Ok(Some(Handle::Reader { transaction, _database: database }))
        });
        handle.transpose().map(|handle| Self::with_head(handle, disk)).transpose()
    }

    /// Reads the head, which must be the one that the stamp names.
    fn with_head(handle: Result<Handle>, disk: Disk) -> Result<(Self, Head)> {
        let handle = match handle {
            Err(Error::NotAStore) if disk.stamp.is_some() => return Err(Error::Damaged),
            handle => handle?,
        };
        let mut file = Self { handle, disk, draft: None };
        let head = file.record(META, HEAD_KEY)?;
        let stamp = stamp_of(&head);
        if file.disk.stamp.is_some_and(|stated| stated != stamp) {
            return Err(Error::Damaged);
        }
        file.disk.stamp = Some(stamp);
        Ok((file, head))
    }

    /// Runs `read` on a table, with the changes that are not yet committed.
    pub fn read<T>(&self, table: Table, read: impl FnOnce(Lookup<'_>) -> Result<T>) -> Result<T> {
        match &self.handle {
            Handle::Reader { transaction, .. } => {
                read_table(|| transaction.open_table(table), read)
            }
            Handle::Writer { transaction: Some(transaction), .. } => {
                read_table(|| transaction.open_table(table), read)
            }
            _ => Err(Error::ReadOnly),
        }
    }

    /// A record that must be there.
    pub fn record<T: codec::Decode>(&self, table: Table, key: &[u8]) -> Result<T> {
        decode(&self.read(table, |lookup| lookup(key))?.ok_or(Error::Damaged)?)
    }

    /// Sets each key to its value, or with `None` deletes it.
    pub fn write<Key: AsRef<[u8]>>(
        &mut self,
        table: Table,
        entries: impl IntoIterator<Item = (Key, Option<Vec<u8>>)>,
    ) -> Result<()> {
        self.change(|transaction| {
            let mut table = transaction.open_table(table).map_err(of_database)?;
            let checksummed = |(key, value): (Key, Option<Vec<u8>>)| {
                let value = value.map(|value| with_checksum(key.as_ref(), value));
                (key, value)
            };
            write_entries(&mut table, entries.into_iter().map(checksummed))
        })
    }

    fn change(&mut self, change: impl FnOnce(&WriteTransaction) -> Result<()>) -> Result<()> {
        let Handle::Writer { transaction, .. } = &mut self.handle else {
            return Err(Error::ReadOnly);
        };
        let open = transaction.take().ok_or(Error::ReadOnly)?;
        *transaction = Some(guarded(|| change(&open).map(|()| open))?);
        Ok(())
    }

    /// Returns once the disk has all changes, and `head`.
    pub fn commit(&mut self, head: &Head) -> Result<()> {
        self.write(META, [(HEAD_KEY, Some(head.encode()))])?;
        let Handle::Writer { transaction, database } = &mut self.handle else {
            return Err(Error::ReadOnly);
        };
        let mut open = transaction.take().ok_or(Error::ReadOnly)?;
        // Otherwise a repair takes a commit with a lost write for an unfinished one, and shows the one before.
        open.set_two_phase_commit(true);
        // A commit that fails may or may not have reached the disk.
        self.disk.stamp = None;
        guarded(|| open.commit().map_err(of_database))?;
        self.disk.stamp = Some(stamp_of(head));
        if let Some(draft) = self.draft.take() {
            draft.publish()?;
        }
        *transaction = Some(guarded(|| database.begin_write().map_err(of_database))?.into());
        Ok(())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // A database that fails to close is repaired when it is next opened.
        let _ = drop_guarded(mem::replace(&mut self.handle, Handle::Closed));
    }
}

impl Handle {
    fn writer(database: Database) -> Result<Self> {
        let transaction = database.begin_write().map_err(of_database)?;
        Ok(Self::Writer { transaction: Some(transaction.into()), database })
    }
}

fn builder(disk: &Disk, cache_len: usize) -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(cache_len);
    // Without a stamp, only the database's own checksums can vouch for the head. Checking them reads the whole file.
    builder.set_check_integrity_on_open(disk.stamp.is_none());
    builder
}

fn write_entries<Key: AsRef<[u8]>>(
    table: &mut redb::Table<'_, &[u8], &[u8]>,
    entries: impl Iterator<Item = (Key, Option<Vec<u8>>)>,
) -> Result<()> {
    let mut entries = entries.peekable();
    while let Some((key, value)) = entries.next() {
        let Some(value) = value else {
            table.remove(key.as_ref()).map_err(of_database)?;
            continue;
        };
        if table.insert(key.as_ref(), &value[..]).map_err(of_database)?.is_some() {
            continue;
        }
        // A new key often starts a run of them, which a cursor adds without searching for each.
        let mut cursor = table.upper_bound_mut(Included(key.as_ref())).map_err(of_database)?;
        while let Some((key, Some(value))) = entries.peek() {
            match cursor.insert_before(key.as_ref(), &value[..]) {
                Err(CursorError::UnorderedKey) => break,
                inserted => inserted.map_err(of_database)?,
            }
            entries.next();
        }
        cursor.close().map_err(of_database)?;
    }
    Ok(())
}

fn stamp_of(head: &Head) -> Stamp {
    Native::hash(&head.encode())
}

fn read_table<T, Opened: ReadableTable<&'static [u8], &'static [u8]>>(
    open: impl FnOnce() -> Result<Opened, TableError>,
    read: impl FnOnce(Lookup<'_>) -> Result<T>,
) -> Result<T> {
    let table = guarded(|| open().map_err(of_database))?;
    let value_of = |key: &[u8]| {
        let stored = table.get(key).map_err(of_database)?;
        stored.map(|stored| checked(key, stored.value()).map(Vec::from)).transpose()
    };
    let result = read(&|key| guarded(|| value_of(key)));
    drop_guarded(table)?;
    result
}

fn check_version(transaction: &ReadTransaction) -> Result<()> {
    let meta = transaction.open_table(META).map_err(|error| match error {
        TableError::Storage(fault) => of_database(fault),
        _ => Error::NotAStore,
    })?;
    let stored = meta.get(VERSION_KEY).map_err(of_database)?.ok_or(Error::NotAStore)?;
    match decode(stored.value())? {
        VERSION | VERSION_WITH_JOURNAL => Ok(()),
        found => Err(Error::UnknownVersion { found, known: VERSION_WITH_JOURNAL }),
    }
}
