//! What is published beside a root.

use crate::{
    error::{Error, Result},
    limits::{MAX_ASSET_LEN, MAX_LABEL_LEN},
};
use assay_formats::{Decimal, table::plain_form};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A snapshot's label and unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// What its publisher calls it.
    pub label: String,
    /// What its weights count.
    pub unit: Unit,
}

impl Heading {
    /// Rejects one that a chain would not take.
    pub fn check_limits(&self) -> Result<()> {
        Error::check_range("the bytes of the label", self.label.len(), 0, MAX_LABEL_LEN)?;
        Error::check_range("the bytes of the asset's name", self.unit.asset.len(), 0, MAX_ASSET_LEN)
    }

    /// Rejects a receipt's heading that is not the `published` one.
    pub fn check_against(&self, published: &Self) -> Result<()> {
        self.unit.check_against(&published.unit)?;
        if self.label != published.label {
            return Err(Error::OtherLabel {
                stated: self.label.clone(),
                published: published.label.clone(),
            });
        }
        Ok(())
    }

    /// Whether both name the same balances, to a reader. Other decimals only spell their amounts differently.
    pub fn has_same_subject(&self, other: &Self) -> bool {
        let looks_alike = |a: &str, b: &str| plain_form(a, true) == plain_form(b, true);
        looks_alike(&self.label, &other.label) && looks_alike(&self.unit.asset, &other.unit.asset)
    }
}

/// What weights count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    /// The asset's name, which may be empty.
    pub asset: String,
    /// A weight is an amount times ten to this power.
    pub decimals: i8,
}

impl Unit {
    pub(crate) fn check_against(&self, published: &Self) -> Result<()> {
        if self != published {
            return Err(Error::OtherUnit { stated: self.clone(), published: published.clone() });
        }
        Ok(())
    }

    /// The amount that `weight` stands for.
    pub fn amount_of(&self, weight: u64) -> Decimal {
        Decimal::from(weight).shifted(-i16::from(self.decimals))
    }

    /// The least weight that covers `amount`, if there is one.
    pub fn weight_of(&self, amount: &Decimal) -> Option<u64> {
        let scaled = amount.shifted(self.decimals.into());
        scaled.whole::<u64>()?.checked_add(u64::from(!scaled.fraction().is_empty()))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "units of {}", self.amount_of(1))?;
        if self.asset.is_empty() {
            Ok(())
        } else {
            write!(formatter, " {}", self.asset.escape_debug())
        }
    }
}
