//! A store's file, with the transaction that is open on it.

use crate::{
    error::{Error, Result, of_database},
    records::{META, PAGES, Table, VERSION, VERSION_KEY, checked, decode, with_checksum},
};
use redb::{
    Builder, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction, ReadableDatabase,
    ReadableTable, WriteTransaction,
};
use std::{
    fs, io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};
use tempfile::NamedTempFile;

const READER_CACHE_LEN: usize = 16 << 20;
/// Changes that pass it go to disk before their commit.
const WRITER_CACHE_LEN: usize = 128 << 20;

/// Gives the checked value of a key in one table.
pub type Lookup<'a> = &'a dyn Fn(&[u8]) -> Result<Option<Vec<u8>>>;

/// A transaction comes before its database, so that it is dropped first.
pub enum File {
    Reader {
        transaction: ReadTransaction,
        _database: ReadOnlyDatabase,
    },
    Writer {
        /// There is none after a failure, so that half of a change is never committed.
        transaction: Option<Box<WriteTransaction>>,
        database: Database,
    },
}

impl File {
    /// Makes a file, which appears at `path` only once `fill` is committed. It leaves any other file there alone.
    pub fn create(path: &Path, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let cannot_create = |error: io::Error| Error::Disk(error.to_string());
        let path = std::path::absolute(path).map_err(cannot_create)?;
        let folder = path.parent().ok_or(Error::NotAStore)?;
        let draft = NamedTempFile::new_in(folder).map_err(cannot_create)?;
        let mut file = Self::writer(Database::create(draft.path()).map_err(of_database)?)?;
        file.change(|transaction| {
            transaction.open_table(PAGES).map_err(of_database)?;
            let mut meta = transaction.open_table(META).map_err(of_database)?;
            meta.insert(VERSION_KEY, &VERSION.to_le_bytes()[..]).map(drop).map_err(of_database)
        })?;
        fill(&mut file)?;
        file.commit()?;
        drop(file);

        match draft.persist_noclobber(&path) {
            Ok(_) => Ok(fs::File::open(folder)?.sync_all()?),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            Err(failure) => Err(cannot_create(failure.error)),
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let database = Builder::new().set_cache_size(WRITER_CACHE_LEN).open(path);
        let database = database.map_err(of_database)?;
        check_version(&database.begin_read().map_err(of_database)?)?;
        Self::writer(database)
    }

    pub fn open_read_only(path: &Path) -> Result<Self> {
        let mut builder = Builder::new();
        builder.set_cache_size(READER_CACHE_LEN);
        let opened = match builder.open_read_only(path) {
            // Only a writer can tidy up after one that crashed.
            Err(DatabaseError::RepairAborted) => builder
                .open(path)
                .and_then(Database::close)
                .and_then(|()| builder.open_read_only(path)),
            opened => opened,
        };
        let database = opened.map_err(of_database)?;
        let transaction = database.begin_read().map_err(of_database)?;
        check_version(&transaction)?;
        Ok(Self::Reader { transaction, _database: database })
    }

    fn writer(database: Database) -> Result<Self> {
        let transaction = database.begin_write().map_err(of_database)?;
        Ok(Self::Writer { transaction: Some(transaction.into()), database })
    }

    /// Runs `read` on a table, with the changes that are not yet committed.
    pub fn read<T>(&self, table: Table, read: impl FnOnce(Lookup<'_>) -> Result<T>) -> Result<T> {
        match self {
            Self::Reader { transaction, .. } => {
                let table = guarded(|| transaction.open_table(table).map_err(of_database))?;
                read(&|key| guarded(|| value_of(&table, key)))
            }
            Self::Writer { transaction, .. } => {
                let transaction = transaction.as_ref().ok_or(Error::ReadOnly)?;
                let table = guarded(|| transaction.open_table(table).map_err(of_database))?;
                read(&|key| guarded(|| value_of(&table, key)))
            }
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
            for (key, value) in entries {
                let key = key.as_ref();
                let replaced = match value {
                    Some(value) => table.insert(key, &with_checksum(key, value)[..]),
                    None => table.remove(key),
                };
                replaced.map_err(of_database)?;
            }
            Ok(())
        })
    }

    fn change(&mut self, change: impl FnOnce(&WriteTransaction) -> Result<()>) -> Result<()> {
        let Self::Writer { transaction, .. } = self else { return Err(Error::ReadOnly) };
        let open = transaction.take().ok_or(Error::ReadOnly)?;
        guarded(|| change(&open))?;
        *transaction = Some(open);
        Ok(())
    }

    /// Returns once the disk has all changes.
    pub fn commit(&mut self) -> Result<()> {
        let Self::Writer { transaction, database } = self else { return Err(Error::ReadOnly) };
        let open = transaction.take().ok_or(Error::ReadOnly)?;
        guarded(|| open.commit().map_err(of_database))?;
        *transaction = Some(database.begin_write().map_err(of_database)?.into());
        Ok(())
    }
}

/// The database trusts its own pages, and panics on one that is damaged.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Damaged))
}

fn value_of(
    table: &impl ReadableTable<&'static [u8], &'static [u8]>,
    key: &[u8],
) -> Result<Option<Vec<u8>>> {
    let stored = table.get(key).map_err(of_database)?;
    stored.map(|stored| checked(key, stored.value()).map(Vec::from)).transpose()
}

fn check_version(transaction: &ReadTransaction) -> Result<()> {
    let meta = transaction.open_table(META).map_err(of_database)?;
    let stored = meta.get(VERSION_KEY).map_err(of_database)?.ok_or(Error::NotAStore)?;
    match decode(stored.value())? {
        VERSION => Ok(()),
        found => Err(Error::UnknownVersion { found, known: VERSION }),
    }
}
