//! Finds a row's fields in a JSON object, or in an entry of a map.

use crate::{
    decimal::is_digits,
    error::{Result, TableFault, clip},
    table::{
        layout::{Layout, Names, is_name},
        row::{Fields, Remarks},
        selection::{Selection, find, require},
    },
    text::has_byte,
};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt};

pub struct RowReader<'a, OnRow> {
    layout: &'a Layout,
    names: Names<'a>,
    on_row: OnRow,
    selection: Selection<'a>,
    /// Whether the first row had a value. All others must be like it.
    has_values: Option<bool>,
    remarks: Remarks,
}

impl<'a, OnRow: FnMut(Fields<'_>) -> Result<()>> RowReader<'a, OnRow> {
    pub fn new(layout: &'a Layout, names: Names<'a>, on_row: OnRow) -> Self {
        let selection = Selection::new(layout, names);
        Self { layout, names, on_row, selection, has_values: None, remarks: Remarks::default() }
    }

    pub fn add_object(&mut self, written: &str, line: u64) -> Result<()> {
        match self.texts_of_object(written).map_err(|fault| fault.on_line(line))? {
            Some(texts) => self.add(&texts, line),
            None => Ok(()),
        }
    }

    /// Takes an entry of a map, which has an amount, or in a plain trie a value.
    pub fn add_entry(&mut self, key: &str, written: &str, line: u64) -> Result<()> {
        let texts = self.texts_of_entry(key, written).map_err(|fault| fault.on_line(line))?;
        self.add(&texts, line)
    }

    pub fn finish(self) -> Result<Remarks> {
        Ok(Remarks { unselected_rows: self.selection.finish()?, ..self.remarks })
    }

    fn add(&mut self, texts: &Texts<'_>, line: u64) -> Result<()> {
        let Texts { key, value, written_amount } = texts;
        let amount = &unquoted(written_amount).map_err(|fault| fault.on_line(line))?;
        let is_json_number = !written_amount.starts_with('"');
        (self.on_row)(Fields { line, key, value, amount, is_json_number })
    }

    /// Returns nothing for a row that is not selected.
    fn texts_of_object<'row>(
        &mut self,
        written: &'row str,
    ) -> Result<Option<Texts<'row>>, TableFault> {
        if written.starts_with('\u{feff}') {
            return Err(TableFault::ByteOrderMark);
        }
        if !written.starts_with('{') || !written.ends_with('}') {
            return Err(TableFault::JsonShape);
        }
        let object: Object<'_> = serde_json::from_str(written).map_err(invalid)?;
        let cells = object.cells();
        let as_text = |(name, field)| (name, unquoted(field).unwrap_or(field.into()));
        if !self.selection.admits(cells.clone().map(as_text))? {
            return Ok(None);
        }

        let names = self.names;
        let key = text_of(require(cells.clone(), names.key)?, names.key)?;
        let value = if self.has_values(&object) {
            text_of(require(cells.clone(), names.value)?, names.value)?
        } else if find(cells.clone(), names.value)?.is_some() {
            return Err(TableFault::LateValue);
        } else {
            Cow::default()
        };
        let written_amount = names.weight.map_or(Ok("0"), |name| require(cells, name))?;
        Ok(Some(Texts { key, value, written_amount }))
    }

    fn texts_of_entry<'row>(
        &self,
        key: &'row str,
        written: &'row str,
    ) -> Result<Texts<'row>, TableFault> {
        // Any of these shows a row that is spread over lines, or rows inside another object.
        let is_nested = written.starts_with(['{', '[']);
        if is_nested || is_name(key, self.names.key) || self.layout.names_a_column() {
            return Err(TableFault::JsonShape);
        }
        let (value, written_amount) = match self.names.weight {
            Some(_) => (Cow::default(), written),
            None => (text_of(written, key)?, "0"),
        };
        Ok(Texts { key: key.into(), value, written_amount })
    }

    fn has_values(&mut self, object: &Object<'_>) -> bool {
        *self.has_values.get_or_insert_with(|| {
            let columns = || object.cells().map(|(name, _)| name);
            let has_values = !self.names.is_value_optional
                || columns().any(|name| is_name(name, self.names.value));
            if !has_values {
                self.remarks.columns_in_place_of_values = self.layout.unused(self.names, columns());
            }
            has_values
        })
    }
}

struct Texts<'a> {
    key: Cow<'a, str>,
    value: Cow<'a, str>,
    written_amount: &'a str,
}

/// A key or value. A whole number stands for its digits, as it would in CSV.
fn text_of<'a>(written: &'a str, name: &str) -> Result<Cow<'a, str>, TableFault> {
    if written.starts_with('"') || is_digits(written.strip_prefix('-').unwrap_or(written)) {
        return unquoted(written);
    }
    let cause = format!("invalid type: {name:?} is neither a string nor a whole number");
    Err(TableFault::InvalidObject(clip(&cause)))
}

/// The text of a string. Any other JSON stays as it is written.
fn unquoted(written: &str) -> Result<Cow<'_, str>, TableFault> {
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        None => Ok(written.into()),
        Some(inside) if !has_byte(inside.as_bytes(), b'\\') => Ok(inside.into()),
        Some(_) => serde_json::from_str(written).map(Cow::Owned).map_err(invalid),
    }
}

pub fn invalid(error: serde_json::Error) -> TableFault {
    // The parser may have seen only one row, so its own count of lines would mislead.
    let cause = error.to_string().replace(&format!(" line {} ", error.line()), " ");
    TableFault::InvalidObject(format!("the JSON cannot be read: {}", clip(&cause)))
}

/// An object's fields as they are written, since a parser would round a number and drop a repeated name.
pub struct Object<'a>(Vec<(FieldName<'a>, &'a RawValue)>);

#[derive(Deserialize)]
struct FieldName<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Object<'a> {
    /// Each field's name and JSON.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &'a str)> + Clone {
        self.0.iter().map(|(name, written)| (&*name.0, written.get()))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(field) = fields.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
