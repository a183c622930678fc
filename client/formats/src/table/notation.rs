//! How people write amounts: `1234.5`, `1,234.5`, `1.234,5`, `1 234,5` or `7.1E-15`.

use crate::{
    decimal::{Decimal, is_digits},
    error::WeightFault,
};
use std::fmt;

/// These group thousands under either decimal mark: three kinds of space, and two of apostrophe.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];
/// Enough for any floating-point number.
const MAX_EXPONENT_DIGITS: usize = 3;

/// What starts a fraction. The other mark may then group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}

impl DecimalMark {
    /// The amount that `written` is under this mark, if it is one.
    pub(super) fn parse(self, written: &str) -> Option<Decimal> {
        let text = written.trim();
        let text = text.strip_prefix('+').unwrap_or(text);
        let (whole, fraction) = self.split(text);
        Decimal::from_digits(whole, fraction)
            .or_else(|| Decimal::from_digits(&self.ungrouped(whole)?, fraction))
            .or_else(|| self.parse_with_exponent(text))
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    pub(super) fn split(self, text: &str) -> (&str, &str) {
        text.split_once(self.symbol()).unwrap_or((text, "0"))
    }

    /// `whole` without its marks, if one kind of mark groups it in threes.
    fn ungrouped(self, whole: &str) -> Option<String> {
        let is_group_mark = |it: &char| *it == self.other().symbol() || GROUP_MARKS.contains(it);
        let group_mark = whole.chars().find(is_group_mark)?;
        let (first, rest) = whole.split_once(group_mark)?;
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.split(group_mark).all(|group| group.len() == 3);
        is_grouped.then(|| whole.replace(group_mark, ""))
    }

    /// Takes only a negative exponent. A spreadsheet writes a positive one when it drops digits.
    fn parse_with_exponent(self, text: &str) -> Option<Decimal> {
        let (number, exponent) = text.split_once(['e', 'E'])?;
        let digits = exponent.strip_prefix('-')?;
        if !is_digits(digits) || digits.len() > MAX_EXPONENT_DIGITS {
            return None;
        }
        let (whole, fraction) = self.split(number);
        Some(Decimal::from_digits(whole, fraction)?.shifted(exponent.parse().ok()?))
    }
}

impl fmt::Display for DecimalMark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Point => "point",
            Self::Comma => "comma",
        })
    }
}

/// Why `written` is no amount under either mark.
pub(super) fn fault_of(written: &str) -> WeightFault {
    let text = written.trim();
    let has_exponent = text.split_once(['e', 'E']).is_some_and(|(number, exponent)| {
        is_number(number) && is_digits(exponent.trim_start_matches('+'))
    });
    if text.is_empty() {
        WeightFault::Missing
    } else if text.starts_with(['-', '\u{2212}', '(']) && text.contains(char::is_numeric) {
        WeightFault::Negative
    } else if has_exponent {
        WeightFault::Exponent
    } else {
        WeightFault::NotANumber
    }
}

/// Whether `text` is meant as a number, be it a weight or not.
pub(super) fn is_number(text: &str) -> bool {
    let unsigned = text.trim().trim_start_matches(['+', '-']);
    unsigned.split(['.', ',']).all(is_digits)
        || DecimalMark::Point.parse(unsigned).is_some()
        || DecimalMark::Comma.parse(unsigned).is_some()
}
