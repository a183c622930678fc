//! Finds a spreadsheet's total, which would pass for a leaf and double the sum.

use super::row::Row;
use crate::error::{Error, Result, TableFault};

const LABELS: [&str; 4] = ["total", "totals", "grand total", "sum"];
/// A table has few ways to spell a label, since its keys differ.
const MAX_SUSPECTS: usize = 1_000;

#[derive(Default)]
pub struct Totals {
    sum: u128,
    suspects: Vec<Suspect>,
}

/// A row that has a label or nothing for its key and its value.
struct Suspect {
    line: u64,
    weight: u128,
    sum_above: u128,
}

impl Totals {
    pub fn add(&mut self, row: &Row<'_>) {
        let weight = row.weight.into();
        let is_unnamed = row.key.is_empty() && row.value.is_empty() && weight > 0;
        let is_labelled = is_label(row.key) && (row.value.is_empty() || row.value == row.key)
            || row.key.is_empty() && is_label(row.value);
        if (is_unnamed || is_labelled) && self.suspects.len() < MAX_SUSPECTS {
            self.suspects.push(Suspect { line: row.line, weight, sum_above: self.sum });
        }
        self.sum += weight;
    }

    /// Refuses a row that holds the sum of those above it, or of all others. Each rounded row blurs that by one.
    pub fn check(&self, rounded_rows: u64) -> Result<()> {
        let is_total = |row: &&Suspect| {
            let sums = [row.sum_above, self.sum - row.weight];
            sums.iter().any(|sum| sum.abs_diff(row.weight) <= rounded_rows.into())
        };
        match self.suspects.iter().find(is_total) {
            Some(row) => Err(Error::from(TableFault::TotalRow).on_line(row.line)),
            None => Ok(()),
        }
    }
}

fn is_label(text: &str) -> bool {
    let word = text.trim_ascii().trim_end_matches(':');
    LABELS.iter().any(|label| word.eq_ignore_ascii_case(label))
}
