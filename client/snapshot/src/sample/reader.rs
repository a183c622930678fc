//! Parses a sample's file as a stream, with one row in memory at a time.

use super::{DrawnRow, MAX_SAMPLE_LEN};
use crate::{
    error::{Error, Result},
    json,
    receipt::MAX_RECEIPT_LEN,
};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_path_to_error::Track;
use std::{
    cell::Cell,
    fmt,
    io::{self, BufReader, Read},
};

/// Hands each row of `file` to `on_row`, up to the first failure.
pub fn for_each_row(file: impl Read, mut on_row: impl FnMut(DrawnRow) -> Result<()>) -> Result<()> {
    let text = assay_formats::text::reader(file);
    let row_len = Cell::new(0);
    let text = BufReader::new(Limited { text, file_len: 0, row_len: &row_len });
    let mut parser = serde_json::Deserializer::from_reader(text);

    let mut on_row = |row| {
        row_len.set(0);
        on_row(row)
    };
    let mut consumer = Consumer { on_row: &mut on_row, failure: None };
    let mut track = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(&mut parser, &mut track);
    let parsed = tracked.deserialize_map(Object(&mut consumer)).and_then(|()| parser.end());
    if let Some(failure) = consumer.failure {
        return Err(failure);
    }
    parsed.map_err(|error| {
        if error.is_io() {
            let limit = io::Error::from(error).downcast();
            return limit.unwrap_or_else(|error| Error::Format(error.into()));
        }
        json::malformed("sample", serde_path_to_error::Error::new(track.path(), error))
    })
}

/// Fails once the file or the current row is past its limit, before the parser has gathered more.
struct Limited<'a, R> {
    text: R,
    file_len: u64,
    row_len: &'a Cell<u64>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.text.read(buffer)?;
        self.file_len += len as u64;
        self.row_len.update(|row_len| row_len + len as u64);
        if self.file_len > MAX_SAMPLE_LEN {
            return Err(io::Error::other(Error::SampleTooLarge));
        }
        if self.row_len.get() > MAX_RECEIPT_LEN {
            return Err(io::Error::other(Error::ReceiptTooLarge));
        }
        Ok(len)
    }
}

struct Consumer<'a> {
    on_row: &'a mut dyn FnMut(DrawnRow) -> Result<()>,
    /// Kept here, since a parser's own errors hold only text.
    failure: Option<Error>,
}

impl Consumer<'_> {
    fn stop<E: de::Error>(&mut self, failure: Error) -> E {
        self.failure = Some(failure);
        E::custom("stopped")
    }
}

/// The file's one object, whose fields may come in any order.
struct Object<'a, 'b>(&'a mut Consumer<'b>);

impl<'de> Visitor<'de> for Object<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut has_version = false;
        let mut has_rows = false;
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "version" if has_version => return Err(de::Error::duplicate_field("version")),
                "rows" if has_rows => return Err(de::Error::duplicate_field("rows")),
                "version" => {
                    has_version = true;
                    json::check_version(fields.next_value()?)
                        .map_err(|failure| self.0.stop::<A::Error>(failure))?;
                }
                "rows" => {
                    has_rows = true;
                    fields.next_value_seed(RowList(&mut *self.0))?;
                }
                _ => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        match (has_version, has_rows) {
            (false, _) => Err(de::Error::missing_field("version")),
            (_, false) => Err(de::Error::missing_field("rows")),
            _ => Ok(()),
        }
    }
}

struct RowList<'a, 'b>(&'a mut Consumer<'b>);

impl<'de> DeserializeSeed<'de> for RowList<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, list: D) -> Result<(), D::Error> {
        list.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for RowList<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        while let Some(row) = rows.next_element()? {
            (self.0.on_row)(row).map_err(|failure| self.0.stop::<A::Error>(failure))?;
        }
        Ok(())
    }
}
