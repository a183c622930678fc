//! Hex as people paste it.

use crate::error::{HexFault, Result};

/// Decodes hex in either case, with any spaces and line breaks, and with `0x` before any part.
pub fn from_hex(text: &str) -> Result<Vec<u8>> {
    let parts = text.split_whitespace();
    let digits: String = parts
        .map(|part| part.strip_prefix("0x").or(part.strip_prefix("0X")).unwrap_or(part))
        .collect();
    if let Some(stray) = digits.chars().find(|digit| !digit.is_ascii_hexdigit()) {
        return Err(HexFault::NotADigit(stray).into());
    }
    const_hex::decode(&digits).map_err(|_| HexFault::OddLength(digits.len()).into())
}

/// As [`from_hex`], for exactly `N` bytes.
pub fn array_from_hex<const N: usize>(text: &str) -> Result<[u8; N]> {
    let bytes = from_hex(text)?;
    let found = bytes.len();
    bytes.try_into().map_err(|_| HexFault::WrongLength { expected: N, found }.into())
}
