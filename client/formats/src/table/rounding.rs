//! Keeps exact count of what rounding adds or drops.

use crate::decimal::Decimal;

/// Which way a fraction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// To the next weight, so that no amount is understated.
    Up,
    /// It is dropped, so that no amount is overstated.
    Down,
}

/// What rounding did to a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rounded {
    /// Which way it went.
    pub way: Rounding,
    /// The rows that it changed.
    pub rows: u64,
    /// What it added or dropped in all, in the unit of the table's amounts.
    pub total: Decimal,
}

/// A sum of fractions, whose carries wait until the end.
#[derive(Default)]
pub(super) struct Remainders {
    count: u64,
    /// For each place after the point, the sum of the digits there.
    places: Vec<u64>,
}

impl Remainders {
    /// Counts what `rounding` does to a number with `fraction`, whose last digit is not zero.
    pub fn add(&mut self, fraction: &str, rounding: Rounding) {
        self.count += 1;
        self.places.resize(self.places.len().max(fraction.len()), 0);
        for (sum, digit) in self.places.iter_mut().zip(fraction.bytes()) {
            *sum += u64::from(match rounding {
                Rounding::Down => digit - b'0',
                Rounding::Up => b'9' - digit,
            });
        }
        if rounding == Rounding::Up {
            // The nines fall short of one by one in their last place.
            self.places[fraction.len() - 1] += 1;
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn total(&self) -> Decimal {
        let mut carry = 0;
        let mut digits = Vec::new();
        for sum in self.places.iter().rev() {
            carry += sum;
            digits.push(char::from(b'0' + (carry % 10) as u8));
            carry /= 10;
        }
        let fraction: String = digits.into_iter().rev().collect();
        Decimal::trimmed(&carry.to_string(), &fraction)
    }
}
