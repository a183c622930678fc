//! Finds the header of a CSV file, and reads the rows under it.

use super::{
    Row, invalid, on_line, parse_weight,
    records::{Record, Records},
    text::Text,
};
use crate::{Result, data::excerpt};
use std::io::Read;

const DELIMITERS: [u8; 4] = *b",;\t|";

pub fn read(
    text: Text<impl Read>,
    has_weights: bool,
    mut on_row: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<()> {
    let line_end = text.line_end();
    let header = Header::find(text.sample(), line_end, has_weights)?;
    let mut records = Records::new(text, header.delimiter, line_end);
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
        taken.map_err(|error| on_line(record.line, error))?;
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
    if is_total {
        Err(invalid("this row is the total of those above it; remove it"))
    } else {
        Ok(())
    }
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
    fn find(sample: &[u8], line_end: u8, has_weights: bool) -> Result<Self> {
        let candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
            let mut records = Records::new(sample, delimiter, line_end);
            while let Ok(Some(record)) = records.next() {
                if ["key", "value"]
                    .iter()
                    .all(|name| record.fields().any(|field| is_name(field, name)))
                {
                    let header = Self::new(&record, delimiter, has_weights);
                    return Some((
                        record.line,
                        header.map_err(|error| on_line(record.line, error)),
                    ));
                }
            }
            None
        });
        let names = if has_weights { "key, value and weight" } else { "key and value" };
        let missing = || Err(invalid(format!("no header row names the columns {names}")));
        candidates.min_by_key(|(line, _)| *line).map_or_else(missing, |(_, header)| header)
    }

    fn new(record: &Record<'_>, delimiter: u8, has_weights: bool) -> Result<Self> {
        let names: Vec<_> = record.fields().collect();
        let column = |name: &str| {
            let mut found = (0..names.len()).filter(|column| is_name(names[*column], name));
            match (found.next(), found.next()) {
                (Some(column), None) => Ok(column),
                (Some(_), Some(_)) => Err(invalid(format!("two columns are called {name}"))),
                (None, _) => Err(invalid(format!("there is no {name} column"))
                    .advising("a trie without weights is --plain")),
            }
        };
        let (key, value) = (column("key")?, column("value")?);
        Ok(Self {
            line: record.line,
            delimiter,
            width: names
                .iter()
                .rposition(|name| !name.trim().is_empty())
                .map_or(0, |last| last + 1),
            fields: names.len(),
            key,
            value,
            weight: has_weights.then(|| column("weight")).transpose()?,
            is_padded: names.iter().any(|name| name.trim() != *name),
        })
    }

    fn row<'a>(&self, record: &Record<'a>) -> Result<Row<'a>> {
        // A stray delimiter shifts the fields after it. Into a weight it never shifts unseen, but an
        // empty last field can hide it.
        let may_trail = self.weight == Some(self.width - 1);
        if !record.is_blank_from(self.width) || record.len() > self.fields && !may_trail {
            let cause = "the row has more fields than the header, so it is ambiguous";
            return Err(invalid(cause).advising(
                "quote text that holds the delimiter, and write numbers without separators",
            ));
        }
        let field = |column: usize, name: &str| {
            record.field(column).ok_or_else(|| invalid(format!("the row ends before its {name}")))
        };
        let (key, value) = (field(self.key, "key")?, field(self.value, "value")?);
        let weight = self.weight.map(|column| field(column, "weight")).transpose()?;
        if is_name(key, "key")
            && is_name(value, "value")
            && weight.is_none_or(|it| is_name(it, "weight"))
        {
            return Err(invalid("the header comes again; remove it"));
        }
        if self.is_padded
            && let Some(padded) = [key, value].into_iter().find(|text| text.trim() != *text)
        {
            let cause = format!(
                "the spaces in {} may be padding, as they are in the header",
                excerpt(padded)
            );
            return Err(
                invalid(cause).advising("keys and values are taken exactly, so remove the padding")
            );
        }
        let weight = weight.map_or(Ok(0), parse_weight)?;
        Ok(Row { line: record.line, key, value, weight })
    }
}

fn is_name(field: &str, name: &str) -> bool {
    field.trim().eq_ignore_ascii_case(name)
}
