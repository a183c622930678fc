//! From bytes to text, for every reader. A file is UTF-8, or UTF-16 with or without a byte-order mark.

use crate::error::{Error, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{fs, io::Read, path::Path};

/// As [`from_bytes`], for the file at `path`.
pub fn read(path: &Path) -> Result<String> {
    from_bytes(&fs::read(path)?)
}

/// The text of a whole file.
pub fn decode(contents: &[u8]) -> Result<String> {
    let decoding = Decoding::for_start(contents);
    let mut utf8 = Vec::new();
    decoding.reader(contents).read_to_end(&mut utf8)?;
    Ok(decoding.check(&utf8)?.into())
}

/// The text of a whole file, which holds no control codes.
pub fn from_bytes(contents: &[u8]) -> Result<String> {
    let text = decode(contents)?;
    if text.contains(|letter: char| letter.is_control() && !letter.is_whitespace()) {
        return Err(Error::NotUnicode);
    }
    Ok(text)
}

/// The one guess: a file that starts with two ASCII characters of 16 bits each.
pub(crate) fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// How one file becomes UTF-8.
#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    utf16: Option<&'static Encoding>,
}

impl Decoding {
    /// For the file whose first four bytes, or more, are `start`.
    pub fn for_start(start: &[u8]) -> Self {
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        let encoding = marked.or(unmarked_utf16(start));
        Self { utf16: encoding.filter(|encoding| *encoding != UTF_8) }
    }

    /// Each piece of what this gives must pass [`Self::check`], so that damage is found with its line.
    pub fn reader<R: Read>(self, file: R) -> impl Read + use<R> {
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(self.utf16).utf8_passthru(true).strip_bom(true).build(file)
    }

    pub fn check(self, piece: &[u8]) -> Result<&str> {
        let text = str::from_utf8(piece).map_err(|_| Error::NotUnicode)?;
        // The decoder puts this character for damaged UTF-16.
        if self.utf16.is_some() && text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::NotUnicode);
        }
        Ok(text)
    }
}
