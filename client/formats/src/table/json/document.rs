//! Reads one JSON list or map as a stream, a row at a time.

use super::{
    rows::{RowReader, invalid},
    too_long,
};
use crate::{
    error::{Error, Result},
    table::row::{Fields, MAX_ROW_LEN},
};
use serde::{
    Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use std::{
    cell::Cell,
    fmt,
    io::{self, BufRead, ErrorKind, Read},
};

pub fn read(
    text: impl BufRead,
    line_end: u8,
    rows: &mut RowReader<'_, impl FnMut(Fields<'_>) -> Result<()>>,
) -> Result<()> {
    let position = Position { line_end, line: Cell::new(1), row_len: Cell::new(0) };
    let mut parser = serde_json::Deserializer::from_reader(Tracked { text, position: &position });
    let mut refusal = None;
    let visitor = Rows { rows, position: &position, refusal: &mut refusal };
    let Err(error) = parser.deserialize_any(visitor).and_then(|()| parser.end()) else {
        return Ok(());
    };
    let line = position.line.get();
    Err(refusal.unwrap_or_else(|| match error.io_error_kind() {
        Some(ErrorKind::FileTooLarge) => too_long(line),
        Some(_) => io::Error::from(error).into(),
        None => invalid(error).on_line(line),
    }))
}

/// How far the parser has come. It reads a byte at a time, so this is exact.
struct Position {
    line_end: u8,
    line: Cell<u64>,
    /// The bytes since the end of the previous row.
    row_len: Cell<usize>,
}

impl Position {
    fn line_ends_in(&self, bytes: &[u8]) -> u64 {
        bytes.iter().filter(|byte| **byte == self.line_end).count() as u64
    }
}

struct Tracked<'a, R> {
    text: R,
    position: &'a Position,
}

impl<R: Read> Read for Tracked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let position = self.position;
        if position.row_len.get() > MAX_ROW_LEN {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let len = self.text.read(buffer)?;
        position.row_len.update(|so_far| so_far + len);
        position.line.update(|line| line + position.line_ends_in(&buffer[..len]));
        Ok(len)
    }
}

struct Rows<'a, 'layout, OnRow> {
    rows: &'a mut RowReader<'layout, OnRow>,
    position: &'a Position,
    /// The parser's own errors hold only text, so a row's error is left here.
    refusal: &'a mut Option<Error>,
}

impl<OnRow> Rows<'_, '_, OnRow> {
    fn end_row<E: de::Error>(&mut self, outcome: Result<()>) -> Result<(), E> {
        self.position.row_len.set(0);
        outcome.map_err(|error| {
            *self.refusal = Some(error);
            E::custom("a row was refused")
        })
    }
}

impl<'de, OnRow: FnMut(Fields<'_>) -> Result<()>> Visitor<'de> for Rows<'_, '_, OnRow> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(object) = list.next_element::<Box<RawValue>>()? {
            let last_line = self.position.line.get();
            let line = last_line - self.position.line_ends_in(object.get().as_bytes());
            let outcome = self.rows.add_object(object.get(), line);
            self.end_row(outcome)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let line = self.position.line.get();
            let written: Box<RawValue> = map.next_value()?;
            let outcome = self.rows.add_entry(&key, written.get(), line);
            self.end_row(outcome)?;
        }
        Ok(())
    }
}
