//! Reads one JSON object a line.

use super::{
    row::{MAX_ROW_LEN, Row},
    source::Source,
    weight::parse_weight,
};
use crate::{
    error::{Error, Result, TableFault},
    text::Decoding,
};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{
    borrow::Cow,
    io::{BufRead, BufReader, Read},
};

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow, alias = "Key", alias = "KEY")]
    key: Cow<'a, str>,
    #[serde(borrow, alias = "Value", alias = "VALUE")]
    value: Cow<'a, str>,
    /// As written, since a parser would round a large or fractional number.
    #[serde(borrow, alias = "Weight", alias = "WEIGHT")]
    weight: Option<&'a RawValue>,
}

/// Whether the text starts with a JSON object, or with a list of them.
pub fn is_json(sample: &[u8]) -> bool {
    let start: Vec<u8> =
        sample.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    matches!(&start[..], b"{\"" | b"{}" | b"[{")
}

pub fn read(
    source: Source<impl Read>,
    has_weights: bool,
    mut on_row: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<()> {
    let lines = source.lines;
    let mut text = BufReader::with_capacity(64 << 10, source.into_reader());
    let mut bytes = Vec::new();
    for line in 1.. {
        bytes.clear();
        let mut bounded = text.by_ref().take(MAX_ROW_LEN as u64 + 1);
        if bounded.read_until(lines.end, &mut bytes)? == 0 {
            break;
        }
        if bytes.trim_ascii().is_empty() {
            continue;
        }
        let taken = parse(&bytes, lines.decoding).and_then(|object| {
            let written = object.weight.map_or("", |weight| weight.get().trim_matches('"'));
            let weight = if has_weights { parse_weight(written)? } else { 0 };
            on_row(Row { line, key: &object.key, value: &object.value, weight })
        });
        taken.map_err(|error| error.on_line(line))?;
    }
    Ok(())
}

fn parse(bytes: &[u8], decoding: Decoding) -> Result<Object<'_>> {
    if bytes.len() > MAX_ROW_LEN {
        return Err(Error::RowTooLong { limit: MAX_ROW_LEN, has_quote: false });
    }
    let line = decoding.check(bytes)?.trim();
    if !line.starts_with('{') || !line.ends_with('}') {
        return Err(TableFault::NotOneObject.into());
    }
    serde_json::from_str(line).map_err(|error| {
        // The parser has seen only this line, so its own count would mislead.
        TableFault::InvalidObject(error.to_string().replace(" line 1 ", " ")).into()
    })
}
