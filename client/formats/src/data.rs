//! DATA: a file if one has that name, `-` for standard input, or hex.

pub use crate::hex_text::{array_from_hex, from_hex};
use crate::{
    error::{Error, Place, Result},
    json, text,
};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// The most bytes that are read for one piece of data: enough for the largest Zcash block as spaced hex.
pub const MAX_DATA_LEN: u64 = 8 << 20;

/// What DATA turned out to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// Hex, decoded, or raw bytes.
    Bytes(Vec<u8>),
    /// A JSON object or string.
    Json(serde_json::Value),
}

impl Data {
    /// Reads `argument`.
    pub fn read(argument: &str) -> Result<Self> {
        let path = Path::new(argument);
        if argument != "-" && !path.exists() {
            return Self::from_text(argument)
                .map_err(|error| error.at(Place::Argument(argument.into())));
        }
        Self::parse(read_bounded(path)?).map_err(|error| error.at(Place::of(path)))
    }

    /// Takes the contents of a file: text if it all is, and otherwise raw bytes.
    pub fn parse(contents: Vec<u8>) -> Result<Self> {
        match text::from_bytes(&contents) {
            Ok(text) => Self::from_text(&text),
            Err(_) => Ok(Self::Bytes(contents)),
        }
    }

    pub(crate) fn from_text(text: &str) -> Result<Self> {
        if !text.trim_start().starts_with(['{', '"']) {
            return from_hex(text).map(Self::Bytes);
        }
        json::parse(text).map(Self::Json)
    }

    /// The bytes; of a daemon's JSON reply, those of its result, or of the result's `blob`.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let reply = match self {
            Self::Bytes(bytes) => return Ok(bytes),
            Self::Json(reply) => reply,
        };
        let result = json::content_of(&reply)?;
        let Some(hex) = result.get("blob").unwrap_or(result).as_str() else {
            let cause = "the JSON holds no block: \
                         give the reply of getblockheader or getblock, or of monerod's get_block";
            return Err(Error::invalid_json(cause));
        };
        from_hex(hex)
    }
}

/// The contents of a file that must be JSON, or else the error `not_json`.
pub(crate) fn parse_json(contents: Vec<u8>, not_json: Error) -> Result<serde_json::Value> {
    match Data::parse(contents) {
        Ok(Data::Json(object)) => Ok(object),
        Err(error @ (Error::InvalidJson(_) | Error::JsonTooLarge)) => Err(error),
        _ => Err(not_json),
    }
}

/// The bytes of DATA.
pub fn read_bytes(argument: &str) -> Result<Vec<u8>> {
    Data::read(argument)?.into_bytes()
}

/// A file, or with `-` standard input.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    Ok(Box::new(file))
}

/// All of a file, or with `-` of standard input, up to [`MAX_DATA_LEN`].
pub fn read_bounded(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_DATA_LEN)
}

/// As [`read_bounded`], up to `limit` bytes.
pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || Error::FileTooLarge { file: Place::of(path), limit };
    if path.metadata().is_ok_and(|file| file.len() > limit) {
        return Err(too_large());
    }
    let mut contents = Vec::new();
    let mut bounded = open(path)?.take(limit + 1);
    bounded.read_to_end(&mut contents).map_err(|error| unreadable(path, error))?;
    if contents.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(contents)
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::from(error).at(Place::of(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marked_utf16_is_text() {
        assert_eq!(Data::parse(b"A\0B\0".into()).unwrap(), Data::Bytes(b"A\0B\0".into()));
        assert_eq!(Data::parse(b"\xff\xfeA\0B\0".into()).unwrap(), Data::Bytes(vec![0xab]));
    }
}
