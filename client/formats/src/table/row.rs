//! What each kind of table file yields.

use super::{notation::DecimalMark, rounding::Rounded};
use crate::decimal::Decimal;

/// The most bytes in a row.
pub const MAX_ROW_LEN: usize = 1 << 20;

/// A row as a file's reader finds it, before its amount is read.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub line: u64,
    pub key: &'a str,
    pub value: &'a str,
    /// `0` in a plain trie.
    pub amount: &'a str,
    /// Whether the amount is a JSON number, whose decimal mark is always a point.
    pub is_json_number: bool,
}

/// One row, with its key and value as they are written.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Its first line, counted from 1.
    pub line: u64,
    /// Its key.
    pub key: &'a str,
    /// Its value.
    pub value: &'a str,
    /// Its amount, scaled and rounded.
    pub weight: u64,
    pub(super) written_amount: &'a str,
    pub(super) mark: DecimalMark,
}

impl Row<'_> {
    /// Its exact amount, in the table's own unit. That of a plain trie's row is 0.
    pub fn amount(&self) -> Option<Decimal> {
        self.mark.parse(self.written_amount)
    }
}

/// What a table's reader left out or changed, which its user should know.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remarks {
    /// The lines above the header, which were taken as a title.
    pub title_lines: Vec<u64>,
    /// If no column holds values, the columns that were not read. One of them may have been meant to.
    pub columns_in_place_of_values: Vec<String>,
    /// The number of rows that did not meet the layout's conditions.
    pub unselected_rows: u64,
    /// What rounding did, if it was allowed.
    pub rounded: Option<Rounded>,
}
