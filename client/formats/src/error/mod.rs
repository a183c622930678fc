//! Why a file is rejected.

mod quoting;
mod table;

use crate::limits::{MAX_JSON_CONTAINERS, MAX_JSON_VALUES};
use quoting::excerpt;
pub use quoting::{clip, list};
use std::{
    fmt::{self, Display},
    io,
    path::{Path, PathBuf},
};
pub use table::{TableFault, WeightFault};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. [`Error::cause`] returns it without the file or line where it happened.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A failure at some place.
    #[error("{place}: {cause}")]
    At {
        /// Where it happened.
        place: Place,
        /// What happened.
        cause: Box<Error>,
    },
    /// The input cannot be read.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// A file is longer than a piece of data may be.
    #[error("{file} is over the limit of {} MiB", limit >> 20)]
    FileTooLarge {
        /// The file.
        file: Place,
        /// The most bytes.
        limit: u64,
    },
    /// A file with a secret is open to other users. The message omits its name, which may be a mistyped secret.
    #[error(
        "other users can read or change the secret's file (mode {mode:o}); run `chmod 600` on it"
    )]
    ExposedSecret {
        /// The file's permission bits.
        mode: u32,
    },
    /// A row is longer than a table's may be.
    #[error(
        "the row is over the limit of {} MiB{}",
        limit >> 20,
        if *has_quote { "; is a quote left open?" } else { "" }
    )]
    RowTooLong {
        /// The most bytes.
        limit: usize,
        /// Whether it is CSV with a quote in it, which may have joined many rows.
        has_quote: bool,
    },
    /// A table has more rows than this.
    #[error("the table is over the limit of {0} rows")]
    TooManyRows(usize),
    /// A table does not fit in memory.
    #[error("there is no memory for more than {rows} rows")]
    OutOfMemory {
        /// The rows that did fit.
        rows: usize,
    },
    /// JSON has more in it than any input needs.
    #[error(
        "the JSON is over the limit of {MAX_JSON_CONTAINERS} objects and lists, or {MAX_JSON_VALUES} values"
    )]
    JsonTooLarge,
    /// There is more than one header or block.
    #[error("the input holds several blocks, and the second starts at byte {second}; give one")]
    SeveralBlocks {
        /// Where the second starts, counted from 0.
        second: usize,
    },
    /// The bytes are not text.
    #[error(
        "the text is not valid UTF-8, nor UTF-16 with a byte-order mark (BOM), \
         or it has control codes; save the file as UTF-8"
    )]
    NotUnicode,
    /// The text is not hex.
    #[error(transparent)]
    InvalidHex(#[from] HexFault),
    /// The text is not JSON, or not the JSON that was expected, for this reason.
    #[error("{0}")]
    InvalidJson(String),
    /// The file is not JSON, as a hash chain proof is.
    #[error("a hash chain proof is JSON")]
    NotAHashChain,
    /// The file is not a table, or could be read in two ways.
    #[error(transparent)]
    InvalidTable(#[from] TableFault),
    /// The text is not a weight.
    #[error("the weight {} {fault}", excerpt(text))]
    InvalidWeight {
        /// What was written.
        text: String,
        /// What is wrong with it.
        fault: WeightFault,
    },
    /// A table's weights add up to more than a trie holds.
    #[error("the sum of the weights passes 2^64 - 1; state them in a larger unit")]
    SumOverflow,
    /// A table has a key twice.
    #[error("duplicate key, first seen on line {first_line}")]
    DuplicateKey {
        /// Where it came first.
        first_line: u64,
    },
    /// A table has two keys that people would take for the same.
    #[error(
        "the key looks like the one on line {first_line}: they differ only in \
         Unicode form, invisible characters, outer spaces or letter case"
    )]
    LookAlikeKey {
        /// Where the other one is.
        first_line: u64,
    },
    /// A file is of a later version.
    #[error("the file has version {found}, and this program reads {known}")]
    UnknownVersion {
        /// The file's.
        found: u64,
        /// This library's.
        known: u64,
    },
    /// A proof file is not as it should be, for this reason.
    #[error("the proof is malformed: {0}")]
    Malformed(String),
    /// A proof file states another root than the one that it is to be checked against.
    #[error("{}; the file was made for another", assay_sum_trie::ProofError::RootMismatch)]
    OtherRoot,
    /// A proof file says something else than it is to show.
    #[error("the proof {0}")]
    ClaimMismatch(Mismatch),
    /// A statement has no weight, and the proof file has none either.
    #[error("a gob proof does not hold its leaf's weight")]
    WeightNeeded,
    /// A proof is false.
    #[error(transparent)]
    Proof(#[from] assay_sum_trie::ProofError),
    /// The leaves make no trie.
    #[error(transparent)]
    Trie(#[from] assay_sum_trie::Error),
    /// A file of headers has none.
    #[error("there is no header")]
    NoHeaders,
    /// A proof file is of another chain than the one that was named.
    #[error("the proof is of {}, and not of {expected}", excerpt(found))]
    OtherChain {
        /// The file's.
        found: String,
        /// The one that was named.
        expected: &'static str,
    },
    /// The bytes are not a Zcash header or transaction.
    #[error(transparent)]
    Zcash(#[from] assay_zcash::Error),
    /// The bytes are not a Monero header, or the proof of a payment is false.
    #[error(transparent)]
    Monero(#[from] assay_monero::Error),
    /// The text is not what a Monero wallet prints.
    #[error(transparent)]
    Wallet(#[from] crate::monero_wallet::WalletFault),
}

impl Error {
    /// The failure itself, which is never [`Self::At`].
    pub fn cause(&self) -> &Self {
        match self {
            Self::At { cause, .. } => cause.cause(),
            other => other,
        }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self::At { place, cause: Box::new(self) }
    }

    pub(crate) fn on_line(self, line: u64) -> Self {
        self.at(Place::Line(line))
    }

    pub(crate) fn malformed(cause: impl Display) -> Self {
        Self::Malformed(clip(&cause.to_string()))
    }

    pub(crate) fn invalid_json(cause: impl Display) -> Self {
        Self::InvalidJson(clip(&cause.to_string()))
    }
}

/// Where a failure happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In this file.
    File(PathBuf),
    /// In standard input.
    StandardInput,
    /// On this line, counted from 1.
    Line(u64),
    /// In this key or value.
    Field(String),
    /// In this argument, which names no file and so was read as hex.
    Argument(String),
}

impl Place {
    pub(crate) fn of(path: &Path) -> Self {
        if path == Path::new("-") { Self::StandardInput } else { Self::File(path.into()) }
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(formatter, "{path:?}"),
            Self::StandardInput => write!(formatter, "standard input"),
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Field(text) => write!(formatter, "{}", excerpt(text)),
            Self::Argument(text) => write!(formatter, "{} is not a file, nor hex", excerpt(text)),
        }
    }
}

/// What is wrong with hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HexFault {
    /// It has this character.
    #[error("{0:?} is not a hex digit")]
    NotADigit(char),
    /// It has this many digits.
    #[error("there is an odd number of hex digits, {0}")]
    OddLength(usize),
    /// It has the wrong number of bytes.
    #[error("expected {expected} bytes of hex, found {found}")]
    WrongLength {
        /// The right number.
        expected: usize,
        /// Its own.
        found: usize,
    },
}

/// How a proof file differs from what it is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// Its leaf has another path.
    #[error("is for another key")]
    Key,
    /// Its leaf has another value.
    #[error("is for another value")]
    Value,
    /// Its leaf has this weight.
    #[error("is for the weight {0}")]
    Weight(u64),
    /// It shows a leaf, or another key's absence.
    #[error("is not for the absence of this key")]
    Absence,
    /// Its leaf is the closest to another path.
    #[error("answers another challenge")]
    Challenge,
    /// It has no leaf.
    #[error("shows no leaf")]
    NoLeaf,
}
