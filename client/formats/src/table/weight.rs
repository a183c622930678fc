//! From amounts as people write them to weights, exactly.

use super::rounding::{Remainders, Rounded, Rounding};
use crate::{
    decimal::{Decimal, is_digits},
    error::{Error, Result, WeightFault},
};

/// How an amount becomes a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scale {
    /// Each amount is multiplied by ten to this power. Stating it also says that `1.250` has a fraction.
    pub decimals: Option<i8>,
    /// What to do with a fraction that is left. Without this it is refused.
    pub rounding: Option<Rounding>,
}

/// Reads a whole number below 2^64, with any spaces around it and perhaps a fraction of zero.
pub fn parse_weight(written: &str) -> Result<u64> {
    WeightReader::new(Scale::default()).read(written)
}

/// Reads the weights of one table.
pub(super) struct WeightReader {
    scale: Scale,
    /// The point or comma that has started a fraction so far.
    separator: Option<char>,
    remainders: Remainders,
}

impl WeightReader {
    pub fn new(scale: Scale) -> Self {
        Self { scale, separator: None, remainders: Remainders::default() }
    }

    pub fn read(&mut self, written: &str) -> Result<u64> {
        let text = written.trim();
        if self.places() == 0
            && let Ok(weight) = text.parse()
        {
            return Ok(weight);
        }
        let weight = self.amount(text).and_then(|amount| self.weight_of(&amount));
        weight.map_err(|fault| Error::InvalidWeight { text: written.into(), fault })
    }

    /// What rounding has done so far, if it is allowed.
    pub fn rounded(&self) -> Option<Rounded> {
        let total = self.remainders.total().shifted(-self.places());
        Some(Rounded { way: self.scale.rounding?, rows: self.remainders.count(), total })
    }

    fn places(&self) -> i16 {
        self.scale.decimals.unwrap_or(0).into()
    }

    fn amount(&mut self, text: &str) -> Result<Decimal, WeightFault> {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
        let amount = Decimal::from_digits(whole, fraction).ok_or_else(|| fault_of(text))?;
        let Some(separator) = text[whole.len()..].chars().next() else { return Ok(amount) };

        let may_group = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
        if may_group && (separator == ',' || self.scale.decimals.is_none()) {
            return Err(WeightFault::Ambiguous);
        }
        let matters = may_group || !amount.fraction().is_empty();
        if matters && *self.separator.get_or_insert(separator) != separator {
            return Err(WeightFault::OtherSeparator);
        }
        Ok(amount)
    }

    fn weight_of(&mut self, amount: &Decimal) -> Result<u64, WeightFault> {
        let scaled = amount.shifted(self.places());
        let whole: u64 = scaled.whole().ok_or(WeightFault::TooLarge)?;
        if scaled.fraction().is_empty() {
            return Ok(whole);
        }
        let rounding = self.scale.rounding.ok_or(WeightFault::Fractional)?;
        self.remainders.add(scaled.fraction(), rounding);
        match rounding {
            Rounding::Down => Ok(whole),
            Rounding::Up => whole.checked_add(1).ok_or(WeightFault::TooLarge),
        }
    }
}

/// Why `text` is no amount.
fn fault_of(text: &str) -> WeightFault {
    let has_exponent = text.split_once(['e', 'E']).is_some_and(|(number, exponent)| {
        is_number(number) && is_digits(exponent.trim_start_matches(['+', '-']))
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
}
