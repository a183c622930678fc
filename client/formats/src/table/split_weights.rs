//! Finds a weight such as `1,500` whose second half has become the next column's field.

use super::{header::Header, records::Record};
use crate::{
    decimal::is_digits,
    error::{Result, TableFault},
};

/// Where every row has every field, such a row has one too many. Where rows may end early, it has not.
#[derive(Default)]
pub struct SplitWeights {
    has_short_row: bool,
    suspect: Option<u64>,
}

impl SplitWeights {
    pub fn check(&mut self, record: &Record<'_>, header: &Header) -> Result<()> {
        let Some(column) = header.weight else { return Ok(()) };
        if header.delimiter != b',' || column + 1 == header.width {
            return Ok(());
        }
        self.has_short_row |= record.len() < header.width;
        let digits = |column| record.field(column).filter(|it| is_digits(it)).map(str::len);
        if let (Some(1..=3), Some(3)) = (digits(column), digits(column + 1)) {
            self.suspect.get_or_insert(record.line);
        }
        match self.suspect.filter(|_| self.has_short_row) {
            Some(line) => Err(TableFault::SplitWeight.on_line(line)),
            None => Ok(()),
        }
    }
}
