//! DATA: a file if one has that name, `-` for standard input, or hex.

use crate::{Error, Result};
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
            let neither =
                |error: Error| error.at(format!("{} is not a file, nor hex", excerpt(argument)));
            return Self::from_text(argument).map_err(neither);
        }
        Self::parse(read_bounded(path)?).map_err(|error| error.at(name_of(path)))
    }

    /// Takes the contents of a file: text if it all is, and otherwise raw bytes.
    pub fn parse(contents: Vec<u8>) -> Result<Self> {
        match as_text(&contents) {
            Some(text) => Self::from_text(&text),
            None => Ok(Self::Bytes(contents)),
        }
    }

    fn from_text(text: &str) -> Result<Self> {
        if text.trim_start().starts_with(['{', '"']) {
            serde_json::from_str(text)
                .map(Self::Json)
                .map_err(|error| Error::usage("InvalidJson", error).at("the JSON cannot be read"))
        } else {
            from_hex(text).map(Self::Bytes)
        }
    }

    /// The bytes; of a daemon's JSON reply, those of its result, or of the result's `blob`.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let reply = match self {
            Self::Bytes(bytes) => return Ok(bytes),
            Self::Json(reply) => reply,
        };
        if !reply["error"].is_null() {
            let error = excerpt(&reply["error"].to_string());
            return Err(Error::usage("InvalidJson", format!("the reply is an error: {error}")));
        }
        let result = reply.get("result").unwrap_or(&reply);
        let advice = "the JSON holds no block as hex: \
                      give the reply of getblockheader with verbose off, or of get_block";
        from_hex(
            result
                .get("blob")
                .unwrap_or(result)
                .as_str()
                .ok_or(Error::usage("InvalidJson", advice))?,
        )
    }
}

/// The bytes of DATA.
pub fn read_bytes(argument: &str) -> Result<Vec<u8>> {
    Data::read(argument)?.into_bytes()
}

/// Decodes hex in either case, with any spaces and line breaks, and with `0x` before any part.
pub fn from_hex(text: &str) -> Result<Vec<u8>> {
    let parts = text.split_whitespace();
    let digits: String = parts
        .map(|part| part.strip_prefix("0x").or(part.strip_prefix("0X")).unwrap_or(part))
        .collect();
    let cause = match digits.chars().find(|digit| !digit.is_ascii_hexdigit()) {
        Some(stray) => format!("{stray:?} is not a hex digit"),
        None => match hex::decode(&digits) {
            Ok(bytes) => return Ok(bytes),
            Err(_) => format!("there is an odd number of hex digits, {}", digits.len()),
        },
    };
    Err(Error::usage("InvalidHex", cause))
}

/// As [`from_hex`], for exactly `N` bytes.
pub fn array_from_hex<const N: usize>(text: &str) -> Result<[u8; N]> {
    from_hex(text)?.try_into().map_err(|bytes: Vec<u8>| {
        Error::usage("InvalidHex", format!("expected {N} bytes of hex, found {}", bytes.len()))
    })
}

/// A file, or with `-` standard input.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(error).at(name_of(path)))?))
}

/// All of a file, or with `-` of standard input, up to [`MAX_DATA_LEN`].
pub fn read_bounded(path: &Path) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    let is_known_too_long = path.metadata().is_ok_and(|file| file.len() > MAX_DATA_LEN);
    if !is_known_too_long {
        let read = open(path)?.take(MAX_DATA_LEN + 1).read_to_end(&mut contents);
        read.map_err(|error| unreadable(error).at(name_of(path)))?;
    }
    if is_known_too_long || contents.len() as u64 > MAX_DATA_LEN {
        let cause = format!("{} is over the limit of {} MiB", name_of(path), MAX_DATA_LEN >> 20);
        return Err(Error::usage("InputTooLarge", cause));
    }
    Ok(contents)
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    Error::usage("UnreadableInput", error)
}

pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { format!("{path:?}") }
}

/// The start of a user's text, quoted so that it cannot steer a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The contents as UTF-8, or UTF-16 after its byte-order mark, unless they hold control codes.
pub(crate) fn as_text(contents: &[u8]) -> Option<String> {
    let (encoding, mark_len) =
        encoding_rs::Encoding::for_bom(contents).unwrap_or((encoding_rs::UTF_8, 0));
    let text =
        encoding.decode_without_bom_handling_and_without_replacement(&contents[mark_len..])?;
    text.chars()
        .all(|letter| letter.is_whitespace() || !letter.is_control())
        .then(|| text.into_owned())
}
