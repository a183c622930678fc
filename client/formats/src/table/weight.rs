//! From a table's amounts to weights, exactly, and in one number format.

use super::{
    notation::{DecimalMark, fault_of},
    rounding::{Remainders, Rounded, Rounding},
    row::Fields,
};
use crate::{
    decimal::{Decimal, is_digits},
    error::{Error, Result, WeightFault},
};

/// How an amount becomes a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scale {
    /// Each amount is multiplied by ten to this power.
    pub decimals: Option<i8>,
    /// What to do with a fraction that is left. Without this it is rejected.
    pub rounding: Option<Rounding>,
}

/// Reads a whole number below 2^64, written as a table's amount may be.
pub fn parse_weight(written: &str) -> Result<u64> {
    let fields = Fields { line: 1, key: "", value: "", amount: written, is_json_number: false };
    let mut reader = WeightReader::new(Scale::default(), None);
    if !reader.settle_mark(&fields) {
        return Err(ambiguous(written));
    }
    Ok(reader.read(&fields)?.rounded)
}

/// The error for an amount that each decimal mark gives another value.
pub(super) fn ambiguous(written: &str) -> Error {
    Error::InvalidWeight { text: written.into(), fault: WeightFault::Ambiguous }
}

/// A scaled amount.
pub(super) struct Weight {
    pub rounded: u64,
    /// Close to what it was before rounding. This only serves to find totals.
    pub unrounded: f64,
}

impl From<u64> for Weight {
    fn from(whole: u64) -> Self {
        Self { rounded: whole, unrounded: whole as f64 }
    }
}

/// Reads the weights of one table.
pub(super) struct WeightReader {
    scale: Scale,
    /// The weight of the amount 1, if it has one.
    unit: Option<u64>,
    mark: Option<DecimalMark>,
    /// The line that settled the mark.
    shown_on: Option<u64>,
    remainders: Remainders,
}

impl WeightReader {
    pub fn new(scale: Scale, mark: Option<DecimalMark>) -> Self {
        let places = u32::try_from(scale.decimals.unwrap_or(0)).ok();
        let unit = places.and_then(|places| 10_u64.checked_pow(places));
        Self { scale, unit, mark, shown_on: None, remainders: Remainders::default() }
    }

    /// Takes the table's mark from the first amount that is a number under only one of the two.
    ///
    /// Returns false for an amount such as `2.000`, which cannot be read until the mark is known.
    pub fn settle_mark(&mut self, fields: &Fields<'_>) -> bool {
        if self.mark.is_some() || fields.is_json_number || is_digits(fields.amount) {
            return true;
        }
        let with_point = DecimalMark::Point.parse(fields.amount);
        let with_comma = DecimalMark::Comma.parse(fields.amount);
        self.mark = match (with_point, with_comma) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            (with_point, with_comma) => return with_point == with_comma,
        };
        self.shown_on = Some(fields.line);
        true
    }

    pub fn is_mark_settled(&self) -> bool {
        self.mark.is_some()
    }

    /// The mark to read an amount with. Until the table's is settled, both give the same.
    pub fn mark_of(&self, fields: &Fields<'_>) -> DecimalMark {
        self.mark.filter(|_| !fields.is_json_number).unwrap_or(DecimalMark::Point)
    }

    /// Reads an amount, once [`Self::settle_mark`] has passed it or the mark is settled.
    pub fn read(&mut self, fields: &Fields<'_>) -> Result<Weight> {
        let written = fields.amount;
        let mark = self.mark_of(fields);
        if let Some(weight) = self.read_plain(written, mark) {
            return Ok(weight.into());
        }
        let weight = match mark.parse(written) {
            Some(amount) => self.weight_of(&amount),
            None if mark.other().parse(written).is_some() => {
                Err(WeightFault::OtherMark { mark, shown_on: self.shown_on })
            }
            None => Err(fault_of(written)),
        };
        weight.map_err(|fault| Error::InvalidWeight { text: written.into(), fault })
    }

    /// What rounding has done so far, if it is allowed.
    pub fn rounded(&self) -> Option<Rounded> {
        let total = self.remainders.total().shifted(-self.places());
        Some(Rounded { way: self.scale.rounding?, rows: self.remainders.count(), total })
    }

    /// Reads the usual amount without allocating: digits, and no more decimals than the unit has.
    fn read_plain(&self, written: &str, mark: DecimalMark) -> Option<u64> {
        let unit = self.unit?;
        if let Ok(whole) = written.parse::<u64>() {
            return whole.checked_mul(unit);
        }
        let (whole, fraction) = mark.split(written);
        if !is_digits(whole) || !is_digits(fraction) {
            return None;
        }
        let denominator = 10_u64.checked_pow(fraction.len().try_into().ok()?)?;
        if denominator > unit {
            return None;
        }
        let of_whole = whole.parse::<u64>().ok()?.checked_mul(unit)?;
        let of_fraction = fraction.parse::<u64>().ok()? * (unit / denominator);
        of_whole.checked_add(of_fraction)
    }

    fn places(&self) -> i16 {
        self.scale.decimals.unwrap_or(0).into()
    }

    fn weight_of(&mut self, amount: &Decimal) -> Result<Weight, WeightFault> {
        let scaled = amount.shifted(self.places());
        let whole: u64 = scaled.whole().ok_or(WeightFault::TooLarge)?;
        if scaled.fraction().is_empty() {
            return Ok(whole.into());
        }
        let rounding = self.scale.rounding.ok_or(WeightFault::Fractional)?;
        self.remainders.add(scaled.fraction(), rounding);
        let rounded = match rounding {
            Rounding::Down => whole,
            Rounding::Up => whole.checked_add(1).ok_or(WeightFault::TooLarge)?,
        };
        Ok(Weight { rounded, unrounded: whole as f64 + scaled.approximate_fraction() })
    }
}
