//! Reads the rows of a CSV file.

use super::{
    header::Header,
    layout::{Names, is_name},
    lost_rows::{Title, joins_rows},
    records::{Record, Records},
    row::{Remarks, Row},
    source::Source,
    split_weights::SplitWeights,
    totals::Totals,
    weight::WeightReader,
};
use crate::error::{Result, TableFault};
use std::io::Read;

pub fn read(
    source: Source<impl Read>,
    mut header: Header,
    names: Names<'_>,
    mut weights: WeightReader,
    mut on_row: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<Remarks> {
    let lines = source.lines;
    let mut records = Records::new(source.into_reader(), header.delimiter, lines);
    let mut title = Title::default();
    let mut totals = Totals::default();
    let mut split_weights = SplitWeights::default();
    while let Some(record) = records.next()? {
        if record.line == header.line || record.is_blank_from(0) {
            continue;
        }
        if record.line < header.line {
            title.add(&record, &header, names)?;
            continue;
        }
        title.compare(&record)?;
        let taken = row_of(&record, &header, names, &mut weights).and_then(|row| {
            totals.add(&row);
            on_row(row)
        });
        taken.map_err(|error| error.on_line(record.line))?;
        split_weights.check(&record, &header)?;
    }

    let rounded = weights.rounded();
    totals.check(rounded.as_ref().map_or(0, |rounded| rounded.rows))?;
    if header.value.is_some() {
        header.unused.clear();
    }
    Ok(Remarks { title_lines: title.lines, columns_in_place_of_values: header.unused, rounded })
}

fn row_of<'a>(
    record: &Record<'a>,
    header: &Header,
    names: Names<'_>,
    weights: &mut WeightReader,
) -> Result<Row<'a>> {
    check_shape(record, header)?;
    let field = |column, name| record.field(column).ok_or(TableFault::MissingField(name));
    let key = field(header.key, "key")?;
    let value = header.value.map(|column| field(column, "value")).transpose()?;
    let weight = header.weight.map(|column| field(column, "weight")).transpose()?;

    let is_header = header.line > 0
        && is_name(key, names.key)
        && value.is_none_or(|value| is_name(value, names.value))
        && weight.zip(names.weight).is_none_or(|(weight, name)| is_name(weight, name));
    if is_header {
        return Err(TableFault::RepeatedHeader.into());
    }
    let value = value.unwrap_or_default();
    if header.is_padded
        && let Some(padded) = [key, value].into_iter().find(|text| text.trim() != *text)
    {
        return Err(TableFault::Padding(padded.into()).into());
    }
    let written_amount = weight.unwrap_or_default();
    let weight = weight.map_or(Ok(0), |written| weights.read(written))?;
    Ok(Row { line: record.line, key, value, weight, written_amount })
}

fn check_shape(record: &Record<'_>, header: &Header) -> Result<(), TableFault> {
    if record.has_text_after_quote {
        return Err(TableFault::TextAfterQuote);
    }
    if joins_rows(record, header) {
        return Err(TableFault::JoinedRows);
    }
    // A stray delimiter shifts the fields after it. An empty last field can hide that, unless the
    // last is the weight.
    let may_trail = header.weight == Some(header.width - 1);
    if !record.is_blank_from(header.width) || record.len() > header.fields && !may_trail {
        return Err(TableFault::ExtraFields);
    }
    Ok(())
}
