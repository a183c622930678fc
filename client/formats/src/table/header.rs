//! Finds the header of a CSV file, and the columns in it.

use super::{
    layout::{Names, is_name},
    records::Records,
};
use crate::error::{Result, TableFault};
use std::cmp::Reverse;

pub const DELIMITERS: [u8; 4] = *b",;\t|";

pub struct Header {
    /// 0 in a file that has none.
    pub line: u64,
    pub delimiter: u8,
    /// The columns up to the last that has a name.
    pub width: usize,
    /// All columns, those without a name too.
    pub fields: usize,
    pub key: usize,
    pub value: Option<usize>,
    pub weight: Option<usize>,
    /// Whether there are spaces around the names, so that those around a field may mean nothing.
    pub is_padded: bool,
    /// The name of each column, up to the last that has one.
    pub columns: Vec<String>,
}

/// A record of the file's start under one delimiter.
struct Candidate {
    line: u64,
    delimiter: u8,
    fields: Vec<String>,
}

impl Header {
    /// The first record that names the key's column and another, or failing that the key's alone.
    pub fn find(sample: &[u8], line_end: u8, names: Names<'_>) -> Result<Self> {
        let candidates = candidates_in(sample, line_end)?;
        let widest = widest(&candidates).ok_or(TableFault::Empty)?;
        let with_key = || candidates.iter().filter(|record| record.has(names.key));
        let has_another = |record: &&Candidate| names.all().skip(1).any(|name| record.has(name));
        let Some(header) = with_key().find(has_another).or(with_key().next()) else {
            return Err(
                TableFault::NoHeader { key: names.key.into(), found: widest.named() }.into()
            );
        };
        Self::new(header, names).map_err(|fault| fault.on_line(header.line))
    }

    /// For a file whose columns go by their numbers. It has as many as its first row.
    pub fn numbered(sample: &[u8], line_end: u8, names: Names<'_>) -> Result<Self> {
        let mut candidates = candidates_in(sample, line_end)?;
        let first_line = candidates.first().map(|record| record.line);
        candidates.retain(|record| Some(record.line) == first_line);
        let first_row = widest(&candidates).ok_or(TableFault::Empty)?;
        if candidates.iter().filter(|record| record.fields.len() > 1).count() > 1 {
            return Err(TableFault::UnclearDelimiter.on_line(first_row.line));
        }
        let fields = (1..=first_row.fields.len()).map(|number| number.to_string()).collect();
        Ok(Self::new(&Candidate { line: 0, delimiter: first_row.delimiter, fields }, names)?)
    }

    fn new(record: &Candidate, names: Names<'_>) -> Result<Self, TableFault> {
        let fields = &record.fields;
        let value = if names.is_value_optional && !record.has(names.value) {
            None
        } else {
            Some(record.column(names.value)?)
        };
        let last_named = fields.iter().rposition(|name| !name.trim().is_empty());
        let width = last_named.map_or(0, |last| last + 1);
        Ok(Self {
            line: record.line,
            delimiter: record.delimiter,
            width,
            fields: fields.len(),
            key: record.column(names.key)?,
            value,
            weight: names.weight.map(|name| record.column(name)).transpose()?,
            is_padded: fields.iter().any(|name| name.trim() != name),
            columns: fields[..width].iter().map(|name| name.trim().into()).collect(),
        })
    }

    /// The fewest fields that a row has.
    pub fn needed(&self) -> usize {
        1 + self.value.into_iter().chain(self.weight).fold(self.key, usize::max)
    }
}

impl Candidate {
    fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| is_name(field, name))
    }

    fn named(&self) -> Vec<String> {
        let names = self.fields.iter().map(|field| field.trim());
        names.filter(|name| !name.is_empty()).map(String::from).collect()
    }

    fn column(&self, name: &str) -> Result<usize, TableFault> {
        let mut found = (0..self.fields.len()).filter(|at| is_name(&self.fields[*at], name));
        match (found.next(), found.next()) {
            (Some(column), None) => Ok(column),
            (Some(_), Some(_)) => Err(TableFault::RepeatedColumn(name.into())),
            (None, _) => Err(TableFault::MissingColumn { name: name.into(), found: self.named() }),
        }
    }
}

/// The records of `sample` under every delimiter, by line. It fails if not even one can be read.
fn candidates_in(sample: &[u8], line_end: u8) -> Result<Vec<Candidate>> {
    /// No header lies further down, and no more are worth keeping in memory.
    const MAX_RECORDS: usize = 1_000;
    let mut candidates = Vec::new();
    let mut failure = None;
    for delimiter in DELIMITERS {
        let mut records = Records::new(sample, delimiter, line_end);
        let end = candidates.len() + MAX_RECORDS;
        while candidates.len() < end {
            match records.next() {
                Ok(Some(record)) if record.is_blank_from(0) => {}
                Ok(Some(record)) => {
                    let fields = record.fields().map(String::from).collect();
                    candidates.push(Candidate { line: record.line, delimiter, fields });
                }
                ended => {
                    failure = failure.or(ended.err());
                    break;
                }
            }
        }
    }
    candidates.sort_by_key(|record| record.line);
    match failure {
        Some(error) if candidates.is_empty() => Err(error),
        _ => Ok(candidates),
    }
}

/// The first of those with the most fields, which is the likeliest header.
fn widest(candidates: &[Candidate]) -> Option<&Candidate> {
    candidates.iter().min_by_key(|record| Reverse(record.named().len()))
}
