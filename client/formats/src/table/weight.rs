//! Weights as people write them.

use crate::error::{Error, Result, WeightFault};
use std::num::IntErrorKind;

/// Reads a whole number below 2^64, with any spaces around it and perhaps a fraction of zero.
pub fn parse_weight(written: &str) -> Result<u64> {
    parse(written.trim()).map_err(|fault| Error::InvalidWeight { text: written.into(), fault })
}

fn parse(text: &str) -> Result<u64, WeightFault> {
    match text.parse::<u64>() {
        Ok(weight) => Ok(weight),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err(WeightFault::TooLarge),
        Err(_) if text.is_empty() => Err(WeightFault::Missing),
        Err(_) if text.starts_with(['-', '\u{2212}', '(']) => Err(WeightFault::Negative),
        Err(_) => parse_with_fraction(text),
    }
}

fn parse_with_fraction(text: &str) -> Result<u64, WeightFault> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = text.split_once(['.', ',']).ok_or(WeightFault::NotANumber)?;
    if !is_digits(whole) || !is_digits(fraction) {
        Err(WeightFault::NotANumber)
    } else if fraction.len() == 3 {
        Err(WeightFault::Ambiguous)
    } else if fraction.bytes().any(|digit| digit != b'0') {
        Err(WeightFault::Fractional)
    } else {
        parse(whole)
    }
}
