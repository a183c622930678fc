//! What each kind of table file yields.

use super::rounding::Rounded;
use crate::decimal::Decimal;

/// The most bytes in a row.
pub const MAX_ROW_LEN: usize = 1 << 20;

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
}

impl Row<'_> {
    /// Its exact amount, in the table's own unit. A plain trie's row has none.
    pub fn amount(&self) -> Option<Decimal> {
        Decimal::parse(&self.written_amount.trim().trim_start_matches('+').replace(',', "."))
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
    /// What rounding did, if it was allowed.
    pub rounded: Option<Rounded>,
}
