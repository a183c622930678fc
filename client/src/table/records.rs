//! Splits CSV into records, keeping count of lines.

use super::{MAX_ROW_LEN, invalid, on_line, row_too_long, text::not_unicode};
use crate::{Result, data::unreadable};
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use std::io::{BufRead, Chain};

/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 1 << 14;

pub struct Records<R> {
    /// With a last line break added, only an unclosed quote can leave a record unfinished.
    source: Chain<R, &'static [u8]>,
    parser: Reader,
    line_end: u8,
    line: u64,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

pub struct Record<'a> {
    /// Where it starts, counted from 1.
    pub line: u64,
    text: &'a str,
    ends: &'a [usize],
}

impl<'a> Record<'a> {
    pub fn field(&self, column: usize) -> Option<&'a str> {
        let end = *self.ends.get(column)?;
        self.text.get(column.checked_sub(1).map_or(0, |before| self.ends[before])..end)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a str> {
        (0..self.ends.len()).filter_map(|column| self.field(column))
    }

    /// Whether nothing but spaces stands in `column` and those after it.
    pub fn is_blank_from(&self, column: usize) -> bool {
        (column..self.ends.len())
            .all(|column| self.field(column).is_some_and(|text| text.trim_start().is_empty()))
    }
}

impl<R: BufRead> Records<R> {
    pub fn new(source: R, delimiter: u8, line_end: u8) -> Self {
        Self {
            source: source.chain(&b"\n"[..]),
            parser: ReaderBuilder::new().delimiter(delimiter).build(),
            line_end,
            line: 1,
            bytes: vec![0; MAX_ROW_LEN + 1],
            ends: vec![0; MAX_COLUMNS],
        }
    }

    pub fn next(&mut self) -> Result<Option<Record<'_>>> {
        let (mut first_line, mut len, mut fields) = (None, 0, 0);
        loop {
            let input = self.source.fill_buf().map_err(unreadable)?;
            if input.is_empty() {
                let unclosed =
                    |line| Err(on_line(line, invalid("a quote is opened and never closed")));
                return first_line.map_or(Ok(None), unclosed);
            }
            let (result, read, written, ended) =
                self.parser.read_record(input, &mut self.bytes[len..], &mut self.ends[fields..]);
            (len, fields) = (len + written, fields + ended);

            // The parser passes over empty lines before a record.
            let lines_in =
                |bytes: &[u8]| bytes.iter().filter(|byte| **byte == self.line_end).count() as u64;
            let start = || input[..read].iter().position(|byte| !matches!(byte, b'\r' | b'\n'));
            first_line = first_line.or_else(|| Some(self.line + lines_in(&input[..start()?])));
            self.line += lines_in(&input[..read]);
            self.source.consume(read);

            let line = first_line.unwrap_or(self.line);
            let error = match result {
                ReadRecordResult::InputEmpty => continue,
                ReadRecordResult::End => return Ok(None),
                ReadRecordResult::OutputFull => row_too_long().advising("is a quote left open?"),
                ReadRecordResult::OutputEndsFull => {
                    invalid(format!("there are over {MAX_COLUMNS} columns"))
                }
                ReadRecordResult::Record => match str::from_utf8(&self.bytes[..len]) {
                    Ok(text)
                        if self.ends[..fields].iter().all(|end| text.is_char_boundary(*end)) =>
                    {
                        return Ok(Some(Record { line, text, ends: &self.ends[..fields] }));
                    }
                    _ => not_unicode(),
                },
            };
            return Err(on_line(line, error));
        }
    }
}
