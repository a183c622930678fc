//! Rows that wait for a later amount to settle the decimal mark.

use super::row::Fields;
use std::collections::TryReserveError;

#[derive(Default)]
pub struct HeldRows {
    /// Every row's key, value and amount, end to end.
    text: String,
    rows: Vec<HeldRow>,
}

struct HeldRow {
    line: u64,
    /// Where the key, the value and the amount start in the text, and where the amount ends.
    bounds: [usize; 4],
    is_json_number: bool,
}

impl HeldRows {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The bytes that the rows take.
    pub fn memory(&self) -> usize {
        self.text.len() + size_of_val(&self.rows[..])
    }

    pub fn push(&mut self, fields: Fields<'_>) -> Result<(), TryReserveError> {
        let Fields { line, key, value, amount, is_json_number } = fields;
        self.rows.try_reserve(1)?;
        self.text.try_reserve(key.len() + value.len() + amount.len())?;
        let bounds = ["", key, value, amount].map(|text| {
            self.text.push_str(text);
            self.text.len()
        });
        self.rows.push(HeldRow { line, bounds, is_json_number });
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = Fields<'_>> {
        self.rows.iter().map(|&HeldRow { line, bounds, is_json_number }| {
            let [key, value, amount] = [0, 1, 2].map(|at| &self.text[bounds[at]..bounds[at + 1]]);
            Fields { line, key, value, amount, is_json_number }
        })
    }
}
