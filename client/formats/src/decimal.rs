//! Exact decimal numbers of any length, for amounts.

use std::{fmt, str::FromStr};

/// A number that is not negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    /// Without leading zeros, and so empty below one.
    whole: String,
    /// Without trailing zeros.
    fraction: String,
}

impl Decimal {
    /// Reads digits, and perhaps a point with more digits.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        Self::from_digits(whole, fraction)
    }

    /// The number with these digits before and after its point. Each side must have some.
    pub(crate) fn from_digits(whole: &str, fraction: &str) -> Option<Self> {
        (is_digits(whole) && is_digits(fraction)).then(|| Self::trimmed(whole, fraction))
    }

    pub(crate) fn trimmed(whole: &str, fraction: &str) -> Self {
        let whole = whole.trim_start_matches('0').into();
        Self { whole, fraction: fraction.trim_end_matches('0').into() }
    }

    /// This times ten to the power of `places`.
    pub fn shifted(&self, places: i16) -> Self {
        let distance = usize::from(places.unsigned_abs());
        let zeros = "0".repeat(distance);
        let Self { whole, fraction } = self;
        let (digits, point) = if places < 0 {
            ([zeros.as_str(), whole, fraction].concat(), whole.len())
        } else {
            ([whole, fraction, zeros.as_str()].concat(), whole.len() + distance)
        };
        let (whole, fraction) = digits.split_at(point);
        Self::trimmed(whole, fraction)
    }

    /// The part before the point, if `T` can hold it.
    pub fn whole<T: FromStr>(&self) -> Option<T> {
        self.whole_digits().parse().ok()
    }

    /// The digits after the point. A whole number has none.
    pub fn fraction(&self) -> &str {
        &self.fraction
    }

    /// The fraction, to about 15 places.
    pub(crate) fn approximate_fraction(&self) -> f64 {
        let digits = &self.fraction[..self.fraction.len().min(18)];
        digits.parse::<u64>().unwrap_or(0) as f64 / 10_u64.pow(digits.len() as u32) as f64
    }

    fn whole_digits(&self) -> &str {
        if self.whole.is_empty() { "0" } else { &self.whole }
    }
}

impl From<u64> for Decimal {
    fn from(whole: u64) -> Self {
        Self::trimmed(&whole.to_string(), "")
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = if self.fraction.is_empty() { "" } else { "." };
        write!(formatter, "{}{point}{}", self.whole_digits(), self.fraction)
    }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_point_moves_either_way_and_past_every_digit() {
        for (text, places, shifted) in [
            ("1520.25", 2, "152025"),
            ("1520.25", 5, "152025000"),
            ("007.10", 0, "7.1"),
            ("1520.25", -2, "15.2025"),
            ("15", -4, "0.0015"),
            ("0.00", 3, "0"),
            ("1000000000000000000000000000000000000000001", -42, &format!("1.{:0>42}", 1)),
        ] {
            assert_eq!(Decimal::parse(text).unwrap().shifted(places).to_string(), shifted);
        }
        for text in ["", ".", "1.", ".5", "-1", "1e3", "1.2.3", "1,5", "٣"] {
            assert_eq!(Decimal::parse(text), None, "{text}");
        }
    }
}
