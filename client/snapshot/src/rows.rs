//! A table's rows, in the file's order.

use crate::{
    error::{Error, Result},
    fields,
    heading::Unit,
    leaves::Row,
    receipt::MAX_AMOUNT_LEN,
};
use assay_formats::table::{self, Layout, Remarks, Rounding, Table};
use assay_sum_trie::Format;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::path::Path;

/// The rows of a table, with distinct keys and exact amounts.
#[derive(Default)]
pub struct Rows {
    /// Every row's key, value and amount, end to end. A string for each would take twice the memory.
    text: String,
    /// Where each row's three texts end.
    ends: Vec<[usize; 3]>,
    remarks: Remarks,
}

impl Rows {
    /// Reads a file, or with `-` standard input.
    ///
    /// An amount that is rounded down is cut to its weight, since a receipt never states more than the total counts.
    pub fn open(path: &Path, layout: &Layout) -> Result<Self> {
        let unit = Unit { asset: String::new(), decimals: layout.scale.decimals.unwrap_or(0) };
        let rounds_down = layout.scale.rounding == Some(Rounding::Down);
        let mut rows = Self::default();
        let mut first_fault = None;
        let keep = |row: table::Row<'_>| {
            let exact = row.amount().filter(|_| !rounds_down);
            let amount = exact.unwrap_or_else(|| unit.amount_of(row.weight)).to_string();
            if row.key.is_empty() {
                first_fault.get_or_insert(Error::EmptyKey { line: row.line });
            } else if amount.len() > MAX_AMOUNT_LEN {
                first_fault
                    .get_or_insert(Error::AmountTooLong { line: row.line, limit: MAX_AMOUNT_LEN });
            } else {
                rows.push([row.key, row.value, &amount]);
            }
        };
        let mut layout = layout.clone();
        layout.is_key_case_ignored = true;
        let table: Table = Table::open_with_rows(path, Format::Sum, &layout, keep)?;
        if let Some(fault) = first_fault {
            return Err(fault);
        }
        if rows.ends.is_empty() {
            return Err(Error::NoRows);
        }
        Ok(Self { remarks: table.remarks().clone(), ..rows })
    }

    /// What the reader left out or changed.
    pub fn remarks(&self) -> &Remarks {
        &self.remarks
    }

    /// Their number.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    fn push(&mut self, texts: [&str; 3]) {
        self.ends.push(texts.map(|text| {
            self.text.push_str(text);
            self.text.len()
        }));
    }

    pub(crate) fn get(&self, index: usize) -> Row<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before][2]);
        let [key_end, value_end, end] = self.ends[index];
        Row {
            key: &self.text[start..key_end],
            value: &self.text[key_end..value_end],
            amount: &self.text[value_end..end],
        }
    }

    /// Depends on what the rows say, and not on their order or on how the file was saved.
    pub(crate) fn digest(&self) -> [u8; 32] {
        let hash =
            |row: Row<'_>| fields::hash(&[row.key, row.value, row.amount].map(str::as_bytes));
        let mut hashes: Vec<_> =
            (0..self.count()).into_par_iter().map(|index| hash(self.get(index))).collect();
        hashes.par_sort_unstable();
        Sha256::digest(hashes.as_flattened()).into()
    }
}
