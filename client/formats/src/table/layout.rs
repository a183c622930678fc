//! How a table is to be read.

use super::{notation::DecimalMark, selection::Condition, weight::Scale};
use crate::{
    data,
    error::{Place, Result},
};
use std::borrow::Cow;

/// The most rows in a table.
pub const MAX_ROWS: usize = 50_000_000;

/// What a table's reader must be told. The default reads the columns `key`, `value` and `weight` as they stand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// How keys and values are written.
    pub spelling: Spelling,
    /// The column of the keys.
    pub key_column: String,
    /// The column of the values. Without this it is `value`, and if there is none the values are empty.
    pub value_column: Option<String>,
    /// The column of the weights.
    pub weight_column: String,
    /// Whether a row of a CSV file names its columns. If not, they are called `1`, `2` and so on.
    pub has_header: bool,
    /// How amounts become weights.
    pub scale: Scale,
    /// What starts a fraction. Without this the table's amounts must show it.
    pub decimal_mark: Option<DecimalMark>,
    /// Only the rows that meet all of these are read.
    pub conditions: Vec<Condition>,
    /// What all amounts are of. A table is rejected if this is one of several values of a column.
    pub asset: Option<String>,
    /// Whether a row that is the sum of other rows is a real one. If not, it is rejected as a total.
    pub allows_sum_row: bool,
    /// Whether keys may look alike. They are hashed exactly either way.
    pub are_keys_exact: bool,
    /// Whether keys that differ only in letter case look alike. Those of `0x` hex always do.
    pub is_key_case_ignored: bool,
    /// The most rows.
    pub max_rows: usize,
    /// The most bytes of memory for the leaves, each of which takes about 90.
    pub max_memory: usize,
    /// Whether the caller keeps each key, which then counts against that memory too.
    pub are_keys_kept: bool,
    /// Whether the caller keeps each value, which then counts against that memory too.
    pub are_values_kept: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Spelling::Text.into()
    }
}

impl From<Spelling> for Layout {
    fn from(spelling: Spelling) -> Self {
        Self {
            spelling,
            key_column: "key".into(),
            value_column: None,
            weight_column: "weight".into(),
            has_header: true,
            scale: Scale::default(),
            decimal_mark: None,
            conditions: Vec::new(),
            asset: None,
            allows_sum_row: false,
            are_keys_exact: false,
            is_key_case_ignored: false,
            max_rows: MAX_ROWS,
            max_memory: usize::MAX,
            are_keys_kept: false,
            are_values_kept: false,
        }
    }
}

/// The columns that are to be read.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub is_value_optional: bool,
    /// A plain trie has none.
    pub weight: Option<&'a str>,
}

impl Layout {
    pub(super) fn names(&self, has_weights: bool) -> Names<'_> {
        Names {
            key: self.key_column.trim(),
            value: self.value_column.as_deref().map_or("value", str::trim),
            is_value_optional: self.value_column.is_none(),
            weight: has_weights.then(|| self.weight_column.trim()),
        }
    }

    /// Whether any column is chosen, so that a file without columns cannot be what was meant.
    pub(super) fn names_a_column(&self) -> bool {
        let default = Self::default();
        self.key_column != default.key_column
            || self.weight_column != default.weight_column
            || self.value_column.is_some()
            || !self.conditions.is_empty()
    }

    /// The `columns` that are used for nothing.
    pub(super) fn unused<'a>(
        &self,
        names: Names<'_>,
        columns: impl Iterator<Item = &'a str>,
    ) -> Vec<String> {
        let tested = || self.conditions.iter().map(|condition| condition.column.trim());
        let is_used = |column: &str| {
            names.all().any(|name| is_name(column, name))
                || tested().any(|name| is_name(column, name))
        };
        columns.filter(|column| !column.is_empty() && !is_used(column)).map(String::from).collect()
    }
}

impl<'a> Names<'a> {
    pub fn all(self) -> impl Iterator<Item = &'a str> {
        [self.key, self.value].into_iter().chain(self.weight)
    }
}

#[inline]
pub(super) fn is_name(field: &str, name: &str) -> bool {
    // JSON Lines name every field in every row, and most have no spaces to trim.
    match field.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => field == name || field.eq_ignore_ascii_case(name),
        _ => field.trim().eq_ignore_ascii_case(name),
    }
}

/// How keys and values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As UTF-8 text, taken exactly.
    Text,
    /// As hex, or as the SS58 address of an account.
    Hex,
}

impl Spelling {
    /// The bytes that `text` stands for.
    pub fn bytes(self, text: &str) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Text => Ok(text.as_bytes().into()),
            Self::Hex => data::from_hex(text)
                .or_else(|error| crate::from_ss58(text).map(Vec::from).ok_or(error))
                .map(Cow::from)
                .map_err(|error| error.at(Place::Field(text.into()))),
        }
    }
}
