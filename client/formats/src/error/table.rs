//! Why a table is rejected.

use super::quoting::{excerpt, list};
use crate::table::DecimalMark;

/// What is wrong with a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableFault {
    /// It is a spreadsheet's own file.
    #[error("this is a workbook or an archive; save the sheet as CSV")]
    Workbook,
    /// It is compressed.
    #[error("this file is compressed; unpack it first")]
    Compressed,
    /// It has no row.
    #[error("the file is empty, with no header and no rows")]
    Empty,
    /// No row names the column of the keys.
    #[error("no header row has a column {}; the file's columns are {}", excerpt(key), list(found))]
    NoHeader {
        /// The name that was looked for.
        key: String,
        /// The fields of the row that is most like a header.
        found: Vec<String>,
    },
    /// The header, or a line's object, lacks a column.
    #[error("there is no column {}; the columns are {}", excerpt(name), list(found))]
    MissingColumn {
        /// The name that was looked for.
        name: String,
        /// The columns that the table has.
        found: Vec<String>,
    },
    /// Without a header, the first row can be split in more than one way.
    #[error(
        "the row has more than one of comma, semicolon, tab and bar; add a header to settle it"
    )]
    UnclearDelimiter,
    /// The header has this column twice.
    #[error("two columns are called {}", excerpt(.0))]
    RepeatedColumn(String),
    /// A line above the header is a row, or cannot be told from one.
    #[error(
        "this is a row above the header; move the header up, or remove the line if it is a title"
    )]
    RowAboveHeader,
    /// A row has more columns than this.
    #[error("there are over {0} columns")]
    TooManyColumns(usize),
    /// A row is the header.
    #[error("the header comes again; remove it")]
    RepeatedHeader,
    /// The row with this key is the sum of other rows.
    #[error(
        "the row {} is the sum of other rows; if it is a total, remove it and any subtotals",
        excerpt(.0)
    )]
    TotalRow(String),
    /// A field starts with U+FEFF.
    #[error(
        "there is a byte-order mark (BOM) inside the file, as when files are joined; remove it"
    )]
    ByteOrderMark,
    /// This key or value has U+FFFD in it.
    #[error("{} has U+FFFD, which marks a character that was lost; export the file again", excerpt(.0))]
    LostCharacter(String),
    /// No row meets the layout's conditions.
    #[error("no row has {}", list(.0))]
    NoMatch(Vec<String>),
    /// A column names the layout's asset in some rows, and something else in others.
    #[error(
        "{} is one of several values of the column {}, so the rows may be of several assets",
        excerpt(asset),
        excerpt(column)
    )]
    SeveralAssets {
        /// The column's name.
        column: String,
        /// The asset that all rows were to be of.
        asset: String,
    },
    /// A row has a field that no column has.
    #[error(
        "the row has more fields than the header, so it is ambiguous; \
         quote text that holds the delimiter, and write numbers without separators"
    )]
    ExtraFields,
    /// A separator of thousands may have moved part of a weight into a column that other rows leave out.
    #[error(
        "the weight may run on into the next column, which other rows leave out; \
         write numbers without separators, and give each row every field"
    )]
    SplitWeight,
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
    /// A field goes on after its closing quote.
    #[error(
        "there is text after a closing quote, so a quote may be stray; \
         put the whole field in quotes, and double each quote in it"
    )]
    TextAfterQuote,
    /// A quoted field takes in lines that are rows themselves.
    #[error(
        "a quote joins this row to the next; remove it, \
         or use JSON Lines if a field really holds those lines"
    )]
    JoinedRows,
    /// A line's object has a value, and the first had none.
    #[error("this row has a value, and the first row has none")]
    LateValue,
    /// The JSON has none of a table's shapes.
    #[error(
        "a table in JSON is one whole object on each line, a list of objects, \
         or one object that maps each key to its amount"
    )]
    JsonShape,
    /// The file has no CSV header, and JSON after its first line.
    #[error("there is text before the JSON; remove it")]
    TextBeforeJson,
    /// A line's object is not a row, for this reason.
    #[error("{0}")]
    InvalidObject(String),
}

impl TableFault {
    pub(crate) fn on_line(self, line: u64) -> super::Error {
        super::Error::from(self).on_line(line)
    }
}

/// What is wrong with a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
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
    /// Its mark groups thousands in one country and starts a fraction in the next.
    #[error("is ambiguous, as its mark may group thousands or start a fraction")]
    Ambiguous,
    /// It is a number only with the other decimal mark.
    #[error(
        "does not fit the decimal {mark} that {}; write all amounts in one format",
        shown_on.map_or("was stated".into(), |line| format!("line {line} has shown"))
    )]
    OtherMark {
        /// The table's mark.
        mark: DecimalMark,
        /// The line that settled it, unless the layout did.
        shown_on: Option<u64>,
    },
    /// It has an exponent that is not negative.
    #[error(
        "has a positive exponent, which may hide digits that a spreadsheet dropped; \
         export the whole number, in digits alone"
    )]
    Exponent,
    /// It has a fraction.
    #[error("is fractional; state the weights in a smaller unit, so that all are whole")]
    Fractional,
    /// It is not a number with either decimal mark.
    #[error("is not a plain number; write it without a unit, and group digits only in threes")]
    NotANumber,
}
