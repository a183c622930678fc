//! Reads the rows of a CSV file.

use super::{
    header::Header,
    layout::{Layout, Names, is_name},
    lost_rows::{Title, joins_rows},
    records::{Record, Records},
    row::{Fields, Remarks},
    selection::Selection,
    source::Source,
    split_weights::SplitWeights,
};
use crate::error::{Result, TableFault};
use std::io::Read;

pub fn read(
    source: Source<impl Read>,
    header: &Header,
    layout: &Layout,
    names: Names<'_>,
    mut on_row: impl FnMut(Fields<'_>) -> Result<()>,
) -> Result<Remarks> {
    let line_end = source.line_end;
    let mut records = Records::new(source.into_reader(), header.delimiter, line_end);
    let mut title = Title::default();
    let mut selection = Selection::new(layout, names);
    let mut split_weights = SplitWeights::default();
    let columns = || header.columns.iter().map(String::as_str);
    while let Some(record) = records.next()? {
        if record.line == header.line || record.is_blank_from(0) {
            continue;
        }
        if record.line < header.line {
            title.add(&record, header, names)?;
            continue;
        }
        title.compare(&record)?;
        let fields =
            fields_of(&record, header, names).map_err(|fault| fault.on_line(record.line))?;
        let cells = columns().enumerate().map(|(at, name)| (name, record.field(at).unwrap_or("")));
        if selection.admits(cells).map_err(|fault| fault.on_line(record.line))? {
            on_row(fields)?;
        }
        split_weights.check(&record, header)?;
    }

    let unused = if header.value.is_some() { Vec::new() } else { layout.unused(names, columns()) };
    Ok(Remarks {
        title_lines: title.lines,
        columns_in_place_of_values: unused,
        unselected_rows: selection.finish()?,
        rounded: None,
    })
}

fn fields_of<'a>(
    record: &Record<'a>,
    header: &Header,
    names: Names<'_>,
) -> Result<Fields<'a>, TableFault> {
    if record.has_byte_order_mark() {
        return Err(TableFault::ByteOrderMark);
    }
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
        return Err(TableFault::RepeatedHeader);
    }
    let value = value.unwrap_or_default();
    if header.is_padded
        && let Some(padded) = [key, value].into_iter().find(|text| text.trim() != *text)
    {
        return Err(TableFault::Padding(padded.into()));
    }
    let amount = weight.unwrap_or("0");
    Ok(Fields { line: record.line, key, value, amount, is_json_number: false })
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
