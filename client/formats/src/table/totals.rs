//! Finds a spreadsheet's totals, which would pass for leaves and multiply the sum.
//!
//! A total stands at one end of the rows that it adds up. So a table is read from each end in turn,
//! as groups that start with their total. It has totals if such groups take in every row.

use super::row::Fields;
use crate::error::{Result, TableFault};
use std::{collections::TryReserveError, iter::Peekable};

/// A sum of fewer rows is too often a coincidence.
const MIN_ROWS: usize = 3;
/// A grand total, and two levels of subtotals.
const MAX_LEVELS: u8 = 3;
/// Spreadsheets add in floating point, so a total is only right to about this fraction.
const TOLERANCE: f64 = 1e-10;
/// A row with such a key is a total even if it adds up fewer rows, or stands between them.
const LABELS: [&str; 5] = ["", "total", "totals", "grand total", "sum"];

#[derive(Default)]
pub struct Totals {
    /// Each row's amount before rounding, in the file's order.
    amounts: Vec<f64>,
    /// If the table has totals, this is one of them.
    largest: Suspect,
    labelled: Suspect,
}

#[derive(Default)]
struct Suspect {
    index: usize,
    line: u64,
    key: String,
    amount: f64,
}

impl Suspect {
    fn set(&mut self, index: usize, fields: &Fields<'_>, amount: f64) {
        (self.index, self.line, self.amount) = (index, fields.line, amount);
        fields.key.clone_into(&mut self.key);
    }
}

impl Totals {
    /// The bytes that the amounts take.
    pub fn memory(&self) -> usize {
        size_of_val(&self.amounts[..])
    }

    pub fn add(&mut self, fields: &Fields<'_>, amount: f64) -> Result<(), TryReserveError> {
        if amount > self.largest.amount {
            self.largest.set(self.amounts.len(), fields, amount);
        }
        if amount > self.labelled.amount && is_label(fields.key) {
            self.labelled.set(self.amounts.len(), fields, amount);
        }
        self.amounts.try_reserve(1)?;
        self.amounts.push(amount);
        Ok(())
    }

    pub fn check(self) -> Result<()> {
        let amounts = self.amounts.iter().copied();
        let fits = |levels| {
            has_totals(amounts.clone(), levels) || has_totals(amounts.clone().rev(), levels)
        };
        let total = if self.is_labelled_row_a_sum() {
            self.labelled
        } else if (1..=MAX_LEVELS).any(fits) {
            self.largest
        } else {
            return Ok(());
        };
        Err(TableFault::TotalRow(total.key).on_line(total.line))
    }

    fn is_labelled_row_a_sum(&self) -> bool {
        let Suspect { index, amount, .. } = self.labelled;
        if amount == 0.0 {
            return false;
        }
        let above: f64 = self.amounts[..index].iter().sum();
        let below: f64 = self.amounts[index + 1..].iter().sum();
        is_close(amount, above) || is_close(amount, above + below)
    }
}

/// The ordinary rows that were found in groups.
#[derive(Default)]
struct Members {
    rows: usize,
    above_zero: usize,
}

/// Whether all `amounts` fall into groups, perhaps with a grand total at the far end.
fn has_totals(amounts: impl ExactSizeIterator<Item = f64>, levels: u8) -> bool {
    let mut amounts = amounts.peekable();
    let mut members = Members::default();
    let mut groups = 0;
    let mut sum = 0.0;
    while let Some(total) = amounts.next() {
        if amounts.len() == 0 && is_close(total, sum) {
            groups = 1;
        } else if take_group(total, &mut amounts, levels, &mut members) {
            groups += 1;
            sum += total;
        } else {
            return false;
        }
    }
    // Any two equal rows make a group of one, so such groups prove nothing.
    members.rows >= MIN_ROWS && members.above_zero >= 2 * groups
}

/// Takes the amounts that `total` covers, which are subtotals above level 1. Returns whether they add up to it.
fn take_group(
    total: f64,
    amounts: &mut Peekable<impl Iterator<Item = f64>>,
    level: u8,
    members: &mut Members,
) -> bool {
    let mut sum = 0.0;
    while let Some(amount) = amounts.next_if(|next| sum + next <= total * (1.0 + TOLERANCE)) {
        sum += amount;
        if level == 1 {
            members.rows += 1;
            members.above_zero += usize::from(amount > 0.0);
        } else if !take_group(amount, amounts, level - 1, members) {
            return false;
        }
    }
    is_close(total, sum)
}

fn is_close(total: f64, sum: f64) -> bool {
    (total - sum).abs() <= total * TOLERANCE
}

fn is_label(key: &str) -> bool {
    let word = key.trim_ascii().trim_end_matches(':');
    LABELS.iter().any(|label| word.eq_ignore_ascii_case(label))
}
