//! Finds the rows that a CSV parser would lose: those above the header, and those between two stray quotes.

use super::{
    header::{DELIMITERS, Header},
    layout::{Names, is_name},
    notation::is_number,
    records::Record,
};
use crate::error::{Error, Result, TableFault};

/// The lines above a header.
#[derive(Default)]
pub struct Title {
    pub lines: Vec<u64>,
    /// A line that would be a row, but reads as a phrase: `Balances, May 31, 2026`.
    doubtful: Option<u64>,
}

impl Title {
    /// Takes a record that stands above the header, unless it is a row.
    pub fn add(&mut self, record: &Record<'_>, header: &Header, names: Names<'_>) -> Result<()> {
        if record.is_blank_from(1) && record.fields().any(|field| is_name(field, names.key)) {
            return Err(TableFault::RepeatedHeader.on_line(header.line));
        }
        let mut readings = vec![record.fields().collect::<Vec<_>>()];
        // Rows that were pasted in may have another delimiter, or a stray quote may have joined them.
        let written = String::from_utf8_lossy(record.written);
        for line in written.split(['\r', '\n']) {
            let others = DELIMITERS.into_iter().filter(|delimiter| {
                line.as_bytes().contains(delimiter)
                    && (*delimiter != header.delimiter || record.spans_lines())
            });
            readings.extend(others.map(|delimiter| split(line, delimiter)));
        }
        for fields in readings.iter().filter(|fields| may_be_row(fields, header)) {
            // Two such lines are more like rows than like a title.
            let first = *self.doubtful.get_or_insert(record.line);
            if !is_phrase(fields) {
                return Err(row_above_header(record.line));
            } else if first != record.line {
                return Err(row_above_header(first));
            }
        }
        self.lines.push(record.line);
        Ok(())
    }

    /// Where a row is spaced like a phrase too, a phrase above the header cannot be told from one.
    pub fn compare(&self, row: &Record<'_>) -> Result<()> {
        match self.doubtful {
            Some(line) if is_spaced(row.fields()) => Err(row_above_header(line)),
            _ => Ok(()),
        }
    }
}

fn row_above_header(line: u64) -> Error {
    TableFault::RowAboveHeader.on_line(line)
}

/// Whether `fields` would make a row, or a damaged one.
fn may_be_row(fields: &[&str], header: &Header) -> bool {
    let has_every_column = fields.len() >= header.needed();
    match fields.iter().filter(|field| !field.trim().is_empty()).count() {
        0 => false,
        1 => has_every_column && header.weight.is_none_or(|column| is_number(fields[column])),
        _ => has_every_column || fields.iter().any(|field| is_number(field)),
    }
}

fn is_phrase(fields: &[&str]) -> bool {
    is_spaced(fields.iter().copied()) && fields.iter().any(|field| field.trim().contains(' '))
}

/// Whether there are several words, and a space after each delimiter between them.
fn is_spaced<'a>(mut fields: impl Iterator<Item = &'a str>) -> bool {
    let mut has_words = fields.next().is_some_and(|first| first.trim().contains(' '));
    for field in fields.filter(|field| !field.trim().is_empty()) {
        if !field.starts_with(' ') {
            return false;
        }
        has_words = true;
    }
    has_words
}

/// Whether two lines of a record would be rows of their own, were it not for the quotes.
pub fn joins_rows(record: &Record<'_>, header: &Header) -> bool {
    if !record.spans_lines() {
        return false;
    }
    let is_row = |line: &&str| {
        let fields = split(line, header.delimiter);
        fields.len() >= header.needed()
            && match header.weight {
                Some(column) => is_number(fields[column]),
                None => !is_phrase(&fields),
            }
    };
    let written = String::from_utf8_lossy(record.written);
    written.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).filter(is_row).count() > 1
}

/// The fields of `line` if quotes meant nothing.
fn split(line: &str, delimiter: u8) -> Vec<&str> {
    line.split(char::from(delimiter)).map(|field| field.trim_matches('"')).collect()
}
