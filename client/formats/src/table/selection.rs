//! Chooses the rows to read, and rejects a table that mixes assets.

use super::{
    layout::{Layout, Names, is_name},
    look_alikes::plain_form,
    records::MAX_COLUMNS,
    row::MAX_ROW_LEN,
};
use crate::error::TableFault;
use std::{borrow::Cow, collections::BTreeMap};

/// A row meets this if its field in `column` looks like `value`, in any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// The value to select.
    pub value: String,
}

pub(super) struct Selection<'a> {
    /// Each condition, with the plain form of its value.
    conditions: Vec<(&'a Condition, Cow<'a, str>)>,
    asset: Option<AssetCheck<'a>>,
    selected: u64,
    unselected: u64,
}

impl<'a> Selection<'a> {
    pub fn new(layout: &'a Layout, names: Names<'a>) -> Self {
        let with_plain_value = |it: &'a Condition| (it, plain_form(&it.value, true));
        let conditions: Vec<_> = layout.conditions.iter().map(with_plain_value).collect();
        // A condition on the asset says which column holds it, so the others may hold anything.
        let asset = layout.asset.as_deref().map(|asset| AssetCheck::new(asset, names));
        let asset = asset.filter(|asset| conditions.iter().all(|(_, value)| *value != asset.plain));
        Self { conditions, asset, selected: 0, unselected: 0 }
    }

    /// Whether to read the row that has these column names and fields.
    pub fn admits<'row>(
        &mut self,
        cells: impl Iterator<Item = (&'row str, impl AsRef<str>)> + Clone,
    ) -> Result<bool, TableFault> {
        let mut is_selected = true;
        for (condition, value) in &self.conditions {
            let field = require(cells.clone(), condition.column.trim())?;
            is_selected &= plain_form(field.as_ref(), true) == *value;
        }
        if let Some(asset) = &mut self.asset {
            for (column, field) in cells {
                asset.add(column, field.as_ref(), is_selected)?;
            }
        }
        self.selected += u64::from(is_selected);
        self.unselected += u64::from(!is_selected);
        Ok(is_selected)
    }

    /// Returns the number of rows that were left out. Conditions that no row meets are a mistake.
    pub fn finish(self) -> Result<u64, TableFault> {
        if self.selected == 0 && !self.conditions.is_empty() {
            let written =
                self.conditions.iter().map(|(it, _)| format!("{}={}", it.column, it.value));
            return Err(TableFault::NoMatch(written.collect()));
        }
        Ok(self.unselected)
    }
}

/// The field in the column `name`, among a row's column names and fields.
pub(super) fn find<'a, Field>(
    cells: impl Iterator<Item = (&'a str, Field)>,
    name: &str,
) -> Result<Option<Field>, TableFault> {
    let mut found = cells.filter(|(column, _)| is_name(column, name));
    let first = found.next();
    if found.next().is_some() {
        return Err(TableFault::RepeatedColumn(name.into()));
    }
    Ok(first.map(|(_, field)| field))
}

/// As [`find`], for a column that must be there.
pub(super) fn require<'a, Field>(
    cells: impl Iterator<Item = (&'a str, Field)> + Clone,
    name: &str,
) -> Result<Field, TableFault> {
    find(cells.clone(), name)?.ok_or_else(|| TableFault::MissingColumn {
        name: name.into(),
        found: cells.map(|(column, _)| column.into()).collect(),
    })
}

/// Looks for a column that names the asset in one row, and something else in a selected row.
struct AssetCheck<'a> {
    asset: &'a str,
    plain: Cow<'a, str>,
    names: Names<'a>,
    columns: BTreeMap<String, Seen>,
    /// The length of all column names. Rows of JSON can bring new ones without end.
    names_len: usize,
}

#[derive(Default)]
struct Seen {
    asset: bool,
    other: bool,
}

impl<'a> AssetCheck<'a> {
    fn new(asset: &'a str, names: Names<'a>) -> Self {
        Self {
            asset,
            plain: plain_form(asset, true),
            names,
            columns: BTreeMap::new(),
            names_len: 0,
        }
    }

    fn add(&mut self, column: &str, field: &str, is_selected: bool) -> Result<(), TableFault> {
        // A person may be called anything.
        let is_key = is_name(column, self.names.key);
        let is_weight = self.names.weight.is_some_and(|name| is_name(column, name));
        if is_key || is_weight || field.trim().is_empty() {
            return Ok(());
        }
        let is_asset = plain_form(field, true) == self.plain;
        let seen = self.seen_in(column)?;
        seen.asset |= is_asset;
        seen.other |= !is_asset && is_selected;
        if seen.asset && seen.other {
            return Err(TableFault::SeveralAssets {
                column: column.into(),
                asset: self.asset.into(),
            });
        }
        Ok(())
    }

    fn seen_in(&mut self, column: &str) -> Result<&mut Seen, TableFault> {
        if !self.columns.contains_key(column) {
            self.names_len += column.len();
            if self.columns.len() == MAX_COLUMNS || self.names_len > MAX_ROW_LEN {
                return Err(TableFault::TooManyColumns(self.columns.len()));
            }
        }
        Ok(self.columns.entry(column.into()).or_default())
    }
}
