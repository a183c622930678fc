//! Reads a table in JSON: one object a line, a list of objects, or a map from keys to amounts.

mod document;
mod rows;

use super::{
    layout::{Layout, Names, is_name},
    row::{Fields, MAX_ROW_LEN, Remarks},
    source::Source,
};
use crate::{
    error::{Error, Result},
    text,
};
use rows::{Object, RowReader};
use std::io::{BufRead, BufReader, Read};

/// Whether the text starts with a JSON object or list.
pub fn is_json(sample: &[u8]) -> bool {
    let start: Vec<u8> =
        sample.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    matches!(start[..], [b'{', b'"' | b'}'] | [b'[', b'{' | b'[' | b'"' | b']'])
}

/// Whether JSON starts on this line.
pub fn opens_json(line: &[u8]) -> bool {
    is_json(line) || matches!(line.trim_ascii(), b"{" | b"[")
}

pub fn read(
    mut source: Source<impl Read>,
    layout: &Layout,
    names: Names<'_>,
    on_row: impl FnMut(Fields<'_>) -> Result<()>,
) -> Result<Remarks> {
    source.extend_sample(MAX_ROW_LEN)?;
    let line_end = source.line_end;
    let is_lines = is_json_lines(&source.sample, line_end, layout, names);
    let text = BufReader::with_capacity(64 << 10, source.into_reader());
    let mut rows = RowReader::new(layout, names, on_row);
    if is_lines {
        read_lines(text, line_end, &mut rows)?;
    } else {
        document::read(text, line_end, &mut rows)?;
    }
    rows.finish()
}

/// Whether the first line is a row. An object that is alone in its file, and has no key, is a map.
fn is_json_lines(sample: &[u8], line_end: u8, layout: &Layout, names: Names<'_>) -> bool {
    let lines = sample.split(|byte| *byte == line_end).map(<[u8]>::trim_ascii);
    let mut lines = lines.filter(|line| !line.is_empty());
    let Some(first @ [b'{', .., b'}']) = lines.next() else { return false };
    let has_key = |object: Object<'_>| object.cells().any(|(name, _)| is_name(name, names.key));
    lines.next().is_some()
        || layout.names_a_column()
        || serde_json::from_slice(first).is_ok_and(has_key)
}

fn read_lines(
    mut text: impl BufRead,
    line_end: u8,
    rows: &mut RowReader<'_, impl FnMut(Fields<'_>) -> Result<()>>,
) -> Result<()> {
    let mut bytes = Vec::new();
    for line in 1.. {
        bytes.clear();
        let mut bounded = text.by_ref().take(MAX_ROW_LEN as u64 + 1);
        if bounded.read_until(line_end, &mut bytes)? == 0 {
            break;
        }
        if bytes.len() > MAX_ROW_LEN {
            return Err(too_long(line));
        }
        let object = text::check(&bytes).map_err(|error| error.on_line(line))?.trim();
        if !object.is_empty() {
            rows.add_object(object, line)?;
        }
    }
    Ok(())
}

fn too_long(line: u64) -> Error {
    Error::RowTooLong { limit: MAX_ROW_LEN, has_quote: false }.on_line(line)
}
