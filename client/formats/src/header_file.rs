//! Files of another chain's headers or blocks, one a line.

use crate::{
    blocks::starts_transactions,
    data::{self, Data, MAX_DATA_LEN},
    equihash::stated_params,
    error::{Error, Place, Result},
    monero, text, zcash,
};
use assay_header_chain::Hash;
use assay_randomx::monero::HashingBlob;
use assay_zcash::ParsedHeader;
use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
};

/// The most headers in a file: over 30 days of either chain.
pub const MAX_HEADERS: usize = 200_000;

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
            bytes.truncate(len);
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

/// Reads a file, or with `-` standard input. Gives each header after the number of its line.
pub fn read(path: &Path, parse: fn(Data) -> Result<RawHeader>) -> Result<Vec<(u64, RawHeader)>> {
    from_reader(data::open(path)?, parse).map_err(|error| error.at(Place::of(path)))
}

/// As [`read`], from any source of bytes.
pub fn from_reader(
    file: impl Read,
    parse: fn(Data) -> Result<RawHeader>,
) -> Result<Vec<(u64, RawHeader)>> {
    let mut text = BufReader::new(text::reader(file));

    let mut headers = Vec::new();
    let mut number = 0;
    let mut piece = Vec::new();
    while text.by_ref().take(MAX_DATA_LEN + 1).read_until(b'\n', &mut piece)? > 0 {
        if piece.len() as u64 > MAX_DATA_LEN {
            let error = Error::RowTooLong { limit: MAX_DATA_LEN as usize, has_quote: false };
            return Err(error.on_line(number + 1));
        }
        let lines = text::check(&piece).map_err(|error| error.on_line(number + 1))?;
        // A carriage return alone ends a line too.
        for line in lines.trim_end().split('\r') {
            number += 1;
            if !line.trim().is_empty() {
                let header = Data::from_text(line).and_then(parse);
                headers.push((number, header.map_err(|error| error.on_line(number))?));
            }
        }
        if headers.len() > MAX_HEADERS {
            return Err(Error::TooManyRows(MAX_HEADERS));
        }
        piece.clear();
    }
    if headers.is_empty() { Err(Error::NoHeaders) } else { Ok(headers) }
}
