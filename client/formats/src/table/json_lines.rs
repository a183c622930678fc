//! Reads one JSON object a line.

use super::{
    layout::{Names, is_name},
    row::{MAX_ROW_LEN, Remarks, Row},
    source::Source,
    weight::WeightReader,
};
use crate::{
    error::{Error, Result, TableFault, clip},
    text::Decoding,
};
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, Visitor},
};
use serde_json::value::RawValue;
use std::{
    borrow::Cow,
    collections::BTreeMap,
    fmt,
    io::{BufRead, BufReader, Read},
};

/// Whether the text starts with a JSON object, or with a list of them.
pub fn is_json(sample: &[u8]) -> bool {
    let start: Vec<u8> =
        sample.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    matches!(&start[..], b"{\"" | b"{}" | b"[{")
}

pub fn read(
    source: Source<impl Read>,
    names: Names<'_>,
    weights: WeightReader,
    mut on_row: impl FnMut(Row<'_>) -> Result<()>,
) -> Result<Remarks> {
    let lines = source.lines;
    let mut text = BufReader::with_capacity(64 << 10, source.into_reader());
    let mut reader = LineReader { names, weights, has_values: None, remarks: Remarks::default() };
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
        let taken =
            object_in(&bytes, lines.decoding).and_then(|it| reader.read(it, line, &mut on_row));
        taken.map_err(|error| error.on_line(line))?;
    }
    Ok(Remarks { rounded: reader.weights.rounded(), ..reader.remarks })
}

fn object_in(bytes: &[u8], decoding: Decoding) -> Result<&str> {
    if bytes.len() > MAX_ROW_LEN {
        return Err(Error::RowTooLong { limit: MAX_ROW_LEN, has_quote: false });
    }
    let line = decoding.check(bytes)?.trim();
    if !line.starts_with('{') || !line.ends_with('}') {
        return Err(TableFault::NotOneObject.into());
    }
    Ok(line)
}

struct LineReader<'a> {
    names: Names<'a>,
    weights: WeightReader,
    /// Whether the first row had a value. All others must be like it.
    has_values: Option<bool>,
    remarks: Remarks,
}

impl LineReader<'_> {
    fn read(
        &mut self,
        object: &str,
        line: u64,
        on_row: impl FnOnce(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let names = self.names;
        let mut parser = serde_json::Deserializer::from_str(object);
        let fields = parser.deserialize_map(Picker(names));
        let [key, value, weight] =
            fields.and_then(|fields| parser.end().map(|()| fields)).map_err(invalid)?;
        let missing =
            |name: &str| TableFault::MissingColumn { name: name.into(), found: names_in(object) };

        let key = text_of(key.ok_or_else(|| missing(names.key))?, names.key)?;
        let value = match (value, self.has_values(value.is_some(), object)) {
            (Some(value), true) => text_of(value, names.value)?,
            (None, false) => Cow::default(),
            (None, true) => return Err(missing(names.value).into()),
            (Some(_), false) => return Err(TableFault::LateValue.into()),
        };
        let (weight, written_amount) = match names.weight {
            Some(name) => {
                let written = weight.ok_or_else(|| missing(name))?.trim_matches('"');
                (self.weights.read(written)?, written)
            }
            None => (0, ""),
        };
        on_row(Row { line, key: &key, value: &value, weight, written_amount })
    }

    fn has_values(&mut self, has_value: bool, object: &str) -> bool {
        *self.has_values.get_or_insert_with(|| {
            let has_values = has_value || !self.names.is_value_optional;
            if !has_values {
                let mut unused = names_in(object);
                unused.retain(|field| !self.names.all().any(|name| is_name(field, name)));
                self.remarks.columns_in_place_of_values = unused;
            }
            has_values
        })
    }
}

fn invalid(error: serde_json::Error) -> TableFault {
    // The parser has seen only this line, so its own count would mislead.
    TableFault::InvalidObject(clip(&error.to_string().replace(" line 1 ", " ")))
}

fn names_in(object: &str) -> Vec<String> {
    let fields: BTreeMap<String, IgnoredAny> = serde_json::from_str(object).unwrap_or_default();
    fields.into_keys().collect()
}

fn text_of<'a>(written: &'a str, name: &str) -> Result<Cow<'a, str>, TableFault> {
    let Some(inside) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Err(TableFault::InvalidObject(format!("invalid type: {name:?} is not a string")));
    };
    if !inside.contains('\\') {
        return Ok(inside.into());
    }
    serde_json::from_str(written).map(Cow::Owned).map_err(invalid)
}

/// Takes an object's key, value and weight as they are written, since a parser would round a number.
struct Picker<'a>(Names<'a>);

#[derive(Deserialize)]
struct FieldName<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Picker<'_> {
    type Value = [Option<&'de str>; 3];

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut picked = [None; 3];
        while let Some((FieldName(field), written)) = object.next_entry::<_, &RawValue>()? {
            for (name, place) in self.0.all().zip(&mut picked) {
                if is_name(&field, name) && place.replace(written.get()).is_some() {
                    return Err(de::Error::custom(format!("duplicate field {name:?}")));
                }
            }
        }
        Ok(picked)
    }
}
