//! What can go wrong with a store.

use std::io;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Only [`Error::Trie`] says anything about the trie's contents.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no file.
    #[error("there is no store at that path")]
    NotFound,
    /// The file is something else.
    #[error("that path holds something other than a store")]
    NotAStore,
    /// The file is of a later version.
    #[error("the store has version {found}, and this program reads {known}")]
    UnknownVersion {
        /// The file's.
        found: u32,
        /// This library's.
        known: u32,
    },
    /// A sum trie's store was opened for a plain trie, or the reverse.
    #[error("the store is for the other kind of trie, sum or plain")]
    OtherFormat,
    /// Another program has the store open.
    #[error("another program is using the store")]
    InUse,
    /// The store was opened to be read, or a commit has failed.
    #[error("the store is not open for writing")]
    ReadOnly,
    /// A change would take the store out of step with this trie on a chain.
    #[error("the store follows trie {0} on a chain, and changes only with it")]
    Linked(u64),
    /// The file does not hold what was written to it.
    #[error("the store is damaged")]
    Damaged,
    /// The disk failed, or is full, in this way.
    #[error("cannot read or write the store: {0}")]
    Disk(String),
    /// The trie rejects the change or the question.
    #[error(transparent)]
    Trie(assay_sum_trie::Error),
}

impl From<assay_sum_trie::Error> for Error {
    fn from(error: assay_sum_trie::Error) -> Self {
        match error {
            assay_sum_trie::Error::DamagedPage => Self::Damaged,
            refusal => Self::Trie(refusal),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::InvalidData | io::ErrorKind::IsADirectory => Self::NotAStore,
            io::ErrorKind::UnexpectedEof => Self::Damaged,
            _ => Self::Disk(error.to_string()),
        }
    }
}

/// For `map_err`, since the database has an error type for each of its operations.
pub(crate) fn of_database(error: impl Into<redb::Error>) -> Error {
    match error.into() {
        redb::Error::Corrupted(_)
        | redb::Error::TableDoesNotExist(_)
        | redb::Error::TableIsMultimap(_)
        | redb::Error::TypeDefinitionChanged(_)
        | redb::Error::TableTypeMismatch(_) => Error::Damaged,
        redb::Error::Io(error) => error.into(),
        other => Error::Disk(other.to_string()),
    }
}
