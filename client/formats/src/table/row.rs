//! What each kind of table file yields.

/// The most bytes in a row.
pub const MAX_ROW_LEN: usize = 1 << 20;

/// One row, as it is written.
pub struct Row<'a> {
    pub line: u64,
    pub key: &'a str,
    pub value: &'a str,
    pub weight: u64,
}
