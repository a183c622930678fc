//! Reads one JSON object a line.

use super::{
    MAX_ROW_LEN, Row, invalid, on_line, parse_weight, row_too_long,
    text::{Text, not_unicode},
};
use crate::{Result, data::unreadable};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{
    borrow::Cow,
    io::{BufRead, Read},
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
    mut text: Text<impl Read>,
    has_weights: bool,
    mut on_row: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<()> {
    let (line_end, mut bytes) = (text.line_end(), Vec::new());
    for line in 1.. {
        bytes.clear();
        if text
            .by_ref()
            .take(MAX_ROW_LEN as u64 + 1)
            .read_until(line_end, &mut bytes)
            .map_err(unreadable)?
            == 0
        {
            break;
        }
        if !bytes.trim_ascii().is_empty() {
            let taken = parse(&bytes, has_weights).and_then(|(object, weight)| {
                on_row(Row { line, key: &object.key, value: &object.value, weight })
            });
            taken.map_err(|error| on_line(line, error))?;
        }
    }
    Ok(())
}

fn parse(bytes: &[u8], has_weights: bool) -> Result<(Object<'_>, u64)> {
    if bytes.len() > MAX_ROW_LEN {
        return Err(row_too_long());
    }
    let line = str::from_utf8(bytes).map_err(|_| not_unicode())?.trim();
    if !line.starts_with('{') || !line.ends_with('}') {
        return Err(invalid("each line must be one whole JSON object")
            .advising("`jq -c '.[]'` turns a list into such lines"));
    }
    let object: Object<'_> = serde_json::from_str(line)
        .map_err(|error| invalid(error.to_string().replace(" line 1 ", " ")))?;
    let written = object.weight.map_or("", |weight| weight.get().trim_matches('"'));
    let weight = if has_weights { parse_weight(written)? } else { 0 };
    Ok((object, weight))
}
