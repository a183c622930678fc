//! Why a file is refused.

use std::{
    fmt::{self, Display},
    io,
    path::{Path, PathBuf},
};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. [`Error::cause`] gives it without the places where it happened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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
    /// The bytes are not text.
    #[error("the text is not valid UTF-8 or UTF-16; save the file as UTF-8")]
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
    /// A proof file is of a later version.
    #[error("the proof file has version {found}, and this program reads {known}")]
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
        Self::Malformed(cause.to_string())
    }
}

/// Where a failure happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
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

/// What is wrong with a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableFault {
    /// It is a spreadsheet's own file.
    #[error("this is a workbook or an archive; save the sheet as CSV")]
    Workbook,
    /// It is compressed.
    #[error("this file is compressed; unpack it first")]
    Compressed,
    /// No row names these columns.
    #[error("no header row names the columns {0}")]
    NoHeader(&'static str),
    /// The header lacks this column.
    #[error("there is no {0} column")]
    MissingColumn(&'static str),
    /// The header has this column twice.
    #[error("two columns are called {0}")]
    RepeatedColumn(&'static str),
    /// A row has more columns than this.
    #[error("there are over {0} columns")]
    TooManyColumns(usize),
    /// A row is the header.
    #[error("the header comes again; remove it")]
    RepeatedHeader,
    /// A row is a spreadsheet's total.
    #[error("this row is the total of those above it; remove it")]
    TotalRow,
    /// A row has a field that no column has.
    #[error(
        "the row has more fields than the header, so it is ambiguous; \
         quote text that holds the delimiter, and write numbers without separators"
    )]
    ExtraFields,
    /// A row lacks this field.
    #[error("the row ends before its {0}")]
    MissingField(&'static str),
    /// This field has spaces around it, as the header's names have.
    #[error(
        "the spaces in {} may be padding, as they are in the header; \
         keys and values are taken exactly, so remove the padding",
        excerpt(.0)
    )]
    Padding(String),
    /// A quoted field runs to the end of the file.
    #[error("a quote is opened and never closed")]
    UnclosedQuote,
    /// A line of JSON Lines is not one object.
    #[error("each line must be one whole JSON object; `jq -c '.[]'` turns a list into such lines")]
    NotOneObject,
    /// A line's object is not a row, for this reason.
    #[error("{0}")]
    InvalidObject(String),
}

/// What is wrong with a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightFault {
    /// It is over 64 bits.
    #[error("passes 2^64 - 1; state the weights in a larger unit")]
    TooLarge,
    /// It is empty.
    #[error("is missing")]
    Missing,
    /// It is under zero.
    #[error("is negative")]
    Negative,
    /// Its separator groups thousands in one country, and starts a fraction in the next.
    #[error("is ambiguous; write a whole number without separators")]
    Ambiguous,
    /// It has a fraction.
    #[error("is fractional; state the weights in a smaller unit, so that all are whole")]
    Fractional,
    /// It has more than digits.
    #[error(
        "is not a plain whole number; write digits alone, without separators, units or exponents"
    )]
    NotANumber,
}

/// How a proof file differs from what it is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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

/// The start of a user's text, quoted so that it cannot steer a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
