//! What each kind of table file yields.

use super::rounding::Rounded;

/// The most bytes in a row.
pub const MAX_ROW_LEN: usize = 1 << 20;

/// One row, with its key and value as they are written.
pub struct Row<'a> {
    pub line: u64,
    pub key: &'a str,
    pub value: &'a str,
    pub weight: u64,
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
