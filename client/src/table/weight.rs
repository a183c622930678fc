//! Weights as people write them.

use crate::{Error, Result, data::excerpt};
use std::num::IntErrorKind;

/// Reads a whole number below 2^64, with any spaces around it and perhaps a fraction of zero.
pub fn parse_weight(written: &str) -> Result<u64> {
    let text = written.trim();
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let cause = match text.parse::<u64>() {
        Ok(weight) => return Ok(weight),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            "passes 2^64 - 1; state the weights in a larger unit"
        }
        Err(_) if text.is_empty() => "is missing",
        Err(_) if text.starts_with(['-', '\u{2212}', '(']) => "is negative",
        Err(_) => match text
            .split_once(['.', ','])
            .filter(|(whole, rest)| is_digits(whole) && is_digits(rest))
        {
            // A separator before three digits groups thousands in one country and starts a fraction
            // in the next.
            Some((_, rest)) if rest.len() == 3 => {
                "is ambiguous; write a whole number without separators"
            }
            Some((whole, rest)) if rest.bytes().all(|digit| digit == b'0') => {
                return parse_weight(whole);
            }
            Some(_) => "is fractional; state the weights in a smaller unit, so that all are whole",
            None => {
                "is not a plain whole number; write digits alone, without separators, units or exponents"
            }
        },
    };
    Err(Error::usage("InvalidWeight", format!("the weight {} {cause}", excerpt(written))))
}
