//! CSV records with their lines. The `csv` crate splits them, and takes any quoting, so that is checked here.

use super::row::MAX_ROW_LEN;
use crate::{
    error::{Error, Result, TableFault},
    text,
};
use csv::{ByteRecord, Reader, ReaderBuilder};
use std::io::{self, ErrorKind, Read};

/// As many as a spreadsheet has.
pub const MAX_COLUMNS: usize = 1 << 14;
/// The longest row, with every byte a doubled quote and every column quoted.
const MAX_WRITTEN_LEN: usize = 2 * MAX_ROW_LEN + 3 * MAX_COLUMNS;

pub struct Records<R> {
    reader: Reader<Recorder<R>>,
    fields: ByteRecord,
    delimiter: u8,
}

pub struct Record<'a> {
    /// Where it starts, counted from 1.
    pub line: u64,
    /// As it stands in the file.
    pub written: &'a [u8],
    /// The parser has dropped that field's quotes, and joined the text on.
    pub has_text_after_quote: bool,
    has_quote: bool,
    /// All of its fields, end to end.
    text: &'a str,
    fields: &'a ByteRecord,
}

impl<'a> Record<'a> {
    pub fn field(&self, column: usize) -> Option<&'a str> {
        self.text.get(self.fields.range(column)?)
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).filter_map(|column| self.field(column))
    }

    /// Whether a quoted field holds a line break.
    pub fn spans_lines(&self) -> bool {
        self.has_quote && self.text.contains(['\r', '\n'])
    }

    /// Whether a field starts with a byte-order mark.
    pub fn has_byte_order_mark(&self) -> bool {
        !self.text.is_ascii() && self.fields().any(|field| field.starts_with('\u{feff}'))
    }

    /// Whether nothing but spaces stands in `column` and those after it.
    pub fn is_blank_from(&self, column: usize) -> bool {
        self.fields
            .range(column)
            .is_none_or(|first| self.text[first.start..].trim_start().is_empty())
    }
}

impl<R: Read> Records<R> {
    pub fn new(text: R, delimiter: u8, line_end: u8) -> Self {
        let recorder = Recorder { text, line_end, kept: Vec::new(), start: 0, offset: 0, line: 1 };
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).buffer_capacity(64 << 10);
        Self { reader: builder.from_reader(recorder), fields: ByteRecord::new(), delimiter }
    }

    pub fn next(&mut self) -> Result<Option<Record<'_>>> {
        let read = self.reader.read_byte_record(&mut self.fields);
        let end = self.reader.position().byte();
        let recorder = self.reader.get_mut();
        recorder.skip_empty_lines();
        let line = recorder.line;
        match read.map_err(csv::Error::into_kind) {
            Ok(true) => {}
            Ok(false) => return Ok(None),
            Err(csv::ErrorKind::Io(error)) if error.kind() != ErrorKind::FileTooLarge => {
                return Err(error.into());
            }
            // Byte records of any length leave only the recorder's own limit to fail.
            Err(_) => return Err(too_long(&recorder.kept).on_line(line)),
        }
        let written = recorder.take_until(end);
        let has_quote = text::has_byte(written, b'"');
        let quoting = if has_quote { quoting_of(written, self.delimiter) } else { Quoting::Sound };
        let text = if self.fields.as_slice().len() > MAX_ROW_LEN {
            Err(too_long(written))
        } else {
            text_of(&self.fields)
        };
        let text = text.map_err(|error| error.on_line(line))?;
        if quoting == Quoting::Open {
            return Err(TableFault::UnclosedQuote.on_line(line));
        }
        let has_text_after_quote = quoting == Quoting::TextAfterQuote;
        let fields = &self.fields;
        Ok(Some(Record { line, written, has_text_after_quote, has_quote, text, fields }))
    }
}

fn too_long(written: &[u8]) -> Error {
    Error::RowTooLong { limit: MAX_ROW_LEN, has_quote: written.contains(&b'"') }
}

fn text_of(fields: &ByteRecord) -> Result<&str> {
    if fields.len() > MAX_COLUMNS {
        return Err(TableFault::TooManyColumns(MAX_COLUMNS).into());
    }
    let text = text::check(fields.as_slice())?;
    let mut ranges = (0..fields.len()).filter_map(|column| fields.range(column));
    if !text.is_ascii() && !ranges.all(|range| text.is_char_boundary(range.end)) {
        return Err(Error::NotUnicode);
    }
    Ok(text)
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Sound,
    /// The record ends inside a quoted field.
    Open,
    TextAfterQuote,
}

fn quoting_of(written: &[u8], delimiter: u8) -> Quoting {
    #[derive(Clone, Copy, PartialEq)]
    enum Place {
        FieldStart,
        Bare,
        Quoted,
        /// Another quote makes the two a doubled one.
        AfterQuote,
    }
    let mut quoting = Quoting::Sound;
    let mut place = Place::FieldStart;
    for &byte in written {
        place = match (place, byte) {
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::FieldStart | Place::AfterQuote, b'"') => Place::Quoted,
            _ if [delimiter, b'\r', b'\n'].contains(&byte) => Place::FieldStart,
            (Place::AfterQuote, _) => {
                quoting = Quoting::TextAfterQuote;
                Place::Bare
            }
            _ => Place::Bare,
        };
    }
    if place == Place::Quoted { Quoting::Open } else { quoting }
}

/// Keeps the text that the parser has read, until the record that it belongs to is taken.
struct Recorder<R> {
    text: R,
    line_end: u8,
    kept: Vec<u8>,
    /// Where the next record starts: in `kept`, in the whole text, and by line.
    start: usize,
    offset: u64,
    line: u64,
}

impl<R> Recorder<R> {
    /// The parser passes over these before a record.
    fn skip_empty_lines(&mut self) {
        let breaks =
            self.kept[self.start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        self.take_until(self.offset + breaks.count() as u64);
    }

    fn take_until(&mut self, offset: u64) -> &[u8] {
        let taken = &self.kept[self.start..][..(offset - self.offset) as usize];
        self.start += taken.len();
        self.offset = offset;
        self.line += taken.iter().filter(|byte| **byte == self.line_end).count() as u64;
        taken
    }
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.skip_empty_lines();
        self.kept.drain(..self.start);
        self.start = 0;
        if self.kept.len() > MAX_WRITTEN_LEN {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let len = self.text.read(buffer)?;
        self.kept.extend_from_slice(&buffer[..len]);
        Ok(len)
    }
}
