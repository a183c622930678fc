//! Finds two keys that people would take for the same.
//!
//! Keys look alike if they have the same plain form. Most keys are their own plain form, and a
//! leaf's path is its hash already. So only the other keys are hashed again and remembered.

use super::radix_sort;
use crate::error::{Error, Result};
use assay_sum_trie::Path;
use icu_normalizer::ComposingNormalizer;
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use std::{borrow::Cow, collections::TryReserveError};

/// The first half of a path, which sorts as the path does.
type Fingerprint = (u64, u64);

pub struct LookAlikes {
    is_case_ignored: bool,
    /// For each key that differs from its plain form: that form's fingerprint, and the key's line.
    unusual: Vec<(Fingerprint, u64)>,
}

impl LookAlikes {
    pub fn new(is_case_ignored: bool) -> Self {
        Self { is_case_ignored, unusual: Vec::new() }
    }

    /// The bytes that the remembered keys take.
    pub fn memory(&self) -> usize {
        size_of_val(&self.unusual[..])
    }

    pub fn add(&mut self, key: &str, line: u64) -> Result<(), TryReserveError> {
        let plain = plain_form(key, self.is_case_ignored);
        if plain != key {
            self.unusual.try_reserve(1)?;
            self.unusual.push((fingerprint(&Path::of(plain.as_bytes())), line));
        }
        Ok(())
    }

    /// Names the first line whose key looks like an earlier one. `leaves` are sorted paths with their lines.
    pub fn check<'a>(mut self, leaves: impl Iterator<Item = (&'a Path, u64)>) -> Result<()> {
        let byte = |(plain, _): &(Fingerprint, u64), index: usize| plain.0.to_be_bytes()[index];
        radix_sort::sort(&mut self.unusual, |key| *key, byte);
        let mut leaves = leaves.map(|(path, line)| (fingerprint(path), line)).peekable();
        let second_and_first_line = |alike: &[(Fingerprint, u64)]| {
            let (plain, first_line) = alike[0];
            while leaves.next_if(|leaf| leaf.0 < plain).is_some() {}
            let plain_key = leaves.next_if(|leaf| leaf.0 == plain);
            let other_line = alike.get(1).into_iter().chain(&plain_key).map(|key| key.1).min()?;
            Some((first_line.max(other_line), first_line.min(other_line)))
        };
        match self.unusual.chunk_by(|a, b| a.0 == b.0).filter_map(second_and_first_line).min() {
            Some((line, first_line)) => Err(Error::LookAlikeKey { first_line }.on_line(line)),
            None => Ok(()),
        }
    }
}

fn fingerprint(path: &Path) -> Fingerprint {
    let words = path.0.as_chunks().0;
    (u64::from_be_bytes(words[0]), u64::from_be_bytes(words[1]))
}

/// `text` in NFKC, without invisible characters and outer spaces. `0x` hex is always in lower case.
pub fn plain_form(text: &str, is_case_ignored: bool) -> Cow<'_, str> {
    // A fold has no branch for each byte, so it is compiled to vector instructions.
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_printable_ascii {
        let plain = text.trim_ascii();
        let is_lowered = is_case_ignored || is_hex(plain);
        return if is_lowered { plain.to_ascii_lowercase().into() } else { plain.into() };
    }
    let visible = text.replace(is_invisible, "");
    let normalized = ComposingNormalizer::new_nfkc().normalize(&visible);
    let plain = normalized.trim();
    let is_lowered = is_case_ignored || is_hex(plain);
    Cow::Owned(if is_lowered { plain.to_lowercase() } else { plain.into() })
}

fn is_invisible(letter: char) -> bool {
    let is_control = letter.is_control() && !letter.is_whitespace();
    let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    is_control || !letter.is_ascii() && ignorable.contains(letter)
}

fn is_hex(text: &str) -> bool {
    match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => {
            digits.iter().fold(true, |all, digit| all & digit.is_ascii_hexdigit())
        }
        _ => false,
    }
}
