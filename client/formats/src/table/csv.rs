//! Finds the header of a CSV file, and reads the rows under it.

use super::{
    records::{Record, Records},
    row::Row,
    source::{Lines, Source},
    weight::parse_weight,
};
use crate::error::{Error, Result, TableFault};
use std::io::Read;

const DELIMITERS: [u8; 4] = *b",;\t|";

pub fn read(
    source: Source<impl Read>,
    has_weights: bool,
    mut on_row: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<()> {
    let lines = source.lines;
    let header = Header::find(&source.sample, lines, has_weights)?;
    let mut records = Records::new(source.into_reader(), header.delimiter, lines);
    let mut sum = 0_u64;
    while let Some(record) = records.next()? {
        if record.line <= header.line || record.is_blank_from(0) {
            continue;
        }
        let taken = header.row(&record).and_then(|row| {
            refuse_total(&row, sum)?;
            sum = sum.saturating_add(row.weight);
            on_row(row)
        });
        taken.map_err(|error| error.on_line(record.line))?;
    }
    Ok(())
}

/// A spreadsheet's total would pass for a leaf, and double the sum.
fn refuse_total(row: &Row<'_>, sum_above: u64) -> Result<()> {
    let is_label = |text: &str| {
        let word = text.trim().trim_end_matches(':').to_lowercase();
        matches!(word.as_str(), "total" | "totals" | "grand total" | "sum")
    };
    let is_total = row.weight == sum_above
        && (is_label(row.key) && row.value.is_empty() || row.key.is_empty() && is_label(row.value));
    if is_total { Err(TableFault::TotalRow.into()) } else { Ok(()) }
}

struct Header {
    line: u64,
    delimiter: u8,
    /// The columns up to the last that has a name.
    width: usize,
    /// All columns, those without a name too.
    fields: usize,
    key: usize,
    value: usize,
    weight: Option<usize>,
    /// Whether there are spaces around the names, so that those around a field may mean nothing.
    is_padded: bool,
}

impl Header {
    /// The first record that names a key and a value column, under any delimiter.
    fn find(sample: &[u8], lines: Lines, has_weights: bool) -> Result<Self> {
        let first_under = |delimiter| {
            let mut records = Records::new(sample, delimiter, lines);
            while let Ok(Some(record)) = records.next() {
                let has_column = |name| record.fields().any(|field| is_name(field, name));
                if has_column("key") && has_column("value") {
                    return Some((record.line, Self::new(&record, delimiter, has_weights)));
                }
            }
            None
        };
        let first = DELIMITERS.into_iter().filter_map(first_under).min_by_key(|(line, _)| *line);
        let names = if has_weights { "key, value and weight" } else { "key and value" };
        let (line, header) = first.ok_or(TableFault::NoHeader(names))?;
        header.map_err(|fault| Error::from(fault).on_line(line))
    }

    fn new(record: &Record<'_>, delimiter: u8, has_weights: bool) -> Result<Self, TableFault> {
        let names: Vec<_> = record.fields().collect();
        let column = |name| {
            let mut found = (0..names.len()).filter(|column| is_name(names[*column], name));
            let column = found.next().ok_or(TableFault::MissingColumn(name))?;
            if found.next().is_some() {
                return Err(TableFault::RepeatedColumn(name));
            }
            Ok(column)
        };
        let last_named = names.iter().rposition(|name| !name.trim().is_empty());
        Ok(Self {
            line: record.line,
            delimiter,
            width: last_named.map_or(0, |last| last + 1),
            fields: names.len(),
            key: column("key")?,
            value: column("value")?,
            weight: has_weights.then(|| column("weight")).transpose()?,
            is_padded: names.iter().any(|name| name.trim() != *name),
        })
    }

    fn row<'a>(&self, record: &Record<'a>) -> Result<Row<'a>> {
        // A stray delimiter shifts the fields after it. Into a weight it never shifts unseen, but an
        // empty last field can hide it.
        let may_trail = self.weight == Some(self.width - 1);
        if !record.is_blank_from(self.width) || record.len() > self.fields && !may_trail {
            return Err(TableFault::ExtraFields.into());
        }
        let field = |column, name| record.field(column).ok_or(TableFault::MissingField(name));
        let key = field(self.key, "key")?;
        let value = field(self.value, "value")?;
        let weight = self.weight.map(|column| field(column, "weight")).transpose()?;
        if is_name(key, "key")
            && is_name(value, "value")
            && weight.is_none_or(|weight| is_name(weight, "weight"))
        {
            return Err(TableFault::RepeatedHeader.into());
        }
        if self.is_padded
            && let Some(padded) = [key, value].into_iter().find(|text| text.trim() != *text)
        {
            return Err(TableFault::Padding(padded.into()).into());
        }
        let weight = weight.map_or(Ok(0), parse_weight)?;
        Ok(Row { line: record.line, key, value, weight })
    }
}

fn is_name(field: &str, name: &str) -> bool {
    field.trim().eq_ignore_ascii_case(name)
}
