//! Files of another chain's headers or blocks. Each is a line of hex, or a node's reply.

use crate::{
    blocks::starts_transactions,
    data::{self, Data, MAX_DATA_LEN},
    equihash::stated_params,
    error::{Error, Place, Result},
    monero, text, zcash,
};
use assay_header_chain::Hash;
use assay_monero::HashingBlob;
use assay_zcash::ParsedHeader;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
};

/// The most headers in a file: over 30 days of either chain.
pub const MAX_HEADERS: usize = 200_000;

const TOO_LONG: Error = Error::RowTooLong { limit: MAX_DATA_LEN as usize, has_quote: false };

/// A header as a relay takes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RawHeader {
    /// Its block's hash.
    pub id: Hash,
    /// The previous block's.
    pub parent: Hash,
    /// The miner's clock, in seconds since 1970.
    pub time: u64,
    /// A Zcash header, or a Monero hashing blob.
    pub bytes: Vec<u8>,
}

impl RawHeader {
    /// Takes a Zcash header or block, of any Equihash parameters.
    pub fn zcash(data: Data) -> Result<Self> {
        let mut bytes = zcash::Header::from_data(data)?.bytes;
        let params = stated_params(&bytes);
        let len = ParsedHeader::len_for(params);
        if bytes.get(len..).is_some_and(starts_transactions) {
            // A copy, since a truncated vector would keep the whole block's memory.
            bytes = bytes[..len].into();
        }
        let ParsedHeader { id, parent, time, .. } = ParsedHeader::parse(params, &bytes)?;
        Ok(Self { id, parent, time, bytes })
    }

    /// Takes a Monero hashing blob or block.
    pub fn monero(data: Data) -> Result<Self> {
        let bytes = monero::Header::from_data(data)?.blob;
        let blob = HashingBlob::parse(&bytes).map_err(assay_monero::Error::from)?;
        Ok(Self { id: blob.id(), parent: blob.parent(), time: blob.time(), bytes })
    }
}

/// Reads a file, or with `-` standard input. Returns each header after the number of its first line.
///
/// A header that repeats the one before it is left out.
pub fn read(path: &Path, parse: fn(Data) -> Result<RawHeader>) -> Result<Vec<(u64, RawHeader)>> {
    from_reader(data::open(path)?, parse).map_err(|error| error.at(Place::of(path)))
}

/// As [`read`], from any source of bytes.
pub fn from_reader(
    file: impl Read,
    parse: fn(Data) -> Result<RawHeader>,
) -> Result<Vec<(u64, RawHeader)>> {
    let mut text = BufReader::new(text::reader(file));

    let mut headers: Vec<(u64, RawHeader)> = Vec::new();
    let mut entries = 0;
    let mut line = 1;
    loop {
        let gap = read_while(&mut text, u8::is_ascii_whitespace);
        line += count_line_ends(&gap.map_err(|error| error.on_line(line))?);
        let start = line;
        let on_line = |error: Error| error.on_line(start);
        let Some(entry) = read_entry(&mut text).map_err(on_line)? else { break };
        line += count_line_ends(&entry);
        entries += 1;
        if entries > MAX_HEADERS {
            return Err(Error::TooManyRows(MAX_HEADERS));
        }

        let entry = text::check(&entry).map_err(on_line)?;
        if !entry.trim().is_empty() {
            let header = Data::from_text(entry).and_then(parse).map_err(on_line)?;
            if headers.last().is_none_or(|(_, last)| last.id != header.id) {
                headers.push((start, header));
            }
        }
    }
    if headers.is_empty() { Err(Error::NoHeaders) } else { Ok(headers) }
}

/// Reads one JSON value, on however many lines, or else the rest of the line.
fn read_entry(text: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    match text.fill_buf()?.first() {
        None => Ok(None),
        Some(b'{' | b'"') => read_json(text).map(Some),
        Some(_) => read_while(text, |byte| !matches!(byte, b'\r' | b'\n')).map(Some),
    }
}

fn read_json(text: &mut impl BufRead) -> Result<Vec<u8>> {
    let mut bounded = text.take(MAX_DATA_LEN);
    match Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(&mut bounded)) {
        Ok(value) => Ok(value.get().into()),
        Err(_) if bounded.limit() == 0 => Err(TOO_LONG),
        Err(error) => Err(Error::invalid_json(format!(
            "the JSON that starts here cannot be read: {error} of it"
        ))),
    }
}

fn read_while(text: &mut impl BufRead, is_wanted: impl Fn(&u8) -> bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let buffer = text.fill_buf()?;
        let len = buffer.iter().take_while(|byte| is_wanted(byte)).count();
        if len == 0 {
            return Ok(bytes);
        }
        bytes.extend_from_slice(&buffer[..len]);
        text.consume(len);
        if bytes.len() as u64 > MAX_DATA_LEN {
            return Err(TOO_LONG);
        }
    }
}

/// A carriage return alone ends a line too.
fn count_line_ends(bytes: &[u8]) -> u64 {
    let ends = bytes.iter().filter(|byte| matches!(byte, b'\r' | b'\n')).count();
    let pairs = bytes.windows(2).filter(|pair| pair == b"\r\n").count();
    (ends - pairs) as u64
}
