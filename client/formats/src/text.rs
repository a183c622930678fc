//! From bytes to text, for every reader. A file is UTF-8, or UTF-16 with a byte-order mark.

use crate::error::{Error, Result};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{fs, io::Read, path::Path};

/// As [`from_bytes`], for the file at `path`.
pub fn read(path: &Path) -> Result<String> {
    from_bytes(&fs::read(path)?)
}

/// The text of a whole file.
pub fn decode(contents: &[u8]) -> Result<String> {
    let (text, _encoding, is_damaged) = UTF_8.decode(contents);
    if is_damaged {
        return Err(Error::NotUnicode);
    }
    check(text.as_bytes()).map(String::from)
}

/// The text of a whole file, which holds no control codes.
pub fn from_bytes(contents: &[u8]) -> Result<String> {
    let text = decode(contents)?;
    if text.contains(|letter: char| letter.is_control() && !letter.is_whitespace()) {
        return Err(Error::NotUnicode);
    }
    Ok(text)
}

/// A file as UTF-8. The caller must still check that it is valid, and can then say where it is not.
pub fn reader<R: Read>(file: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// Takes `piece` as UTF-8. No text has a zero byte, and UTF-16 without its mark is full of them.
pub(crate) fn check(piece: &[u8]) -> Result<&str> {
    str::from_utf8(piece).ok().filter(|_| !has_byte(piece, 0)).ok_or(Error::NotUnicode)
}

/// Unlike `contains`, this has no branch for each byte, which makes it faster on short rows.
pub(crate) fn has_byte(row: &[u8], wanted: u8) -> bool {
    row.iter().fold(false, |found, byte| found | (*byte == wanted))
}
