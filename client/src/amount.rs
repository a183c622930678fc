//! Amounts of money as people type them.

use crate::error::{Error, Result};
use assay_formats::Decimal;
use assay_sdk::{Balance, Token};
use std::str::FromStr;

#[derive(Clone, Debug)]
pub enum Amount {
    /// A bare whole number, which is in the smallest unit.
    Raw(Balance),
    /// A number with a fraction or a symbol.
    Tokens { number: Decimal, symbol: Option<String> },
}

impl FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let text = text.trim();
        if let Ok(raw) = text.parse() {
            return Ok(Self::Raw(raw));
        }
        let (number, symbol) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let number = Decimal::parse(number.trim_end()).ok_or(
            "expected tokens, such as 1.5 or 2ASY, or a whole number of the smallest unit",
        )?;
        match symbol {
            _ if !symbol.is_empty() && text.parse::<f64>().is_ok() => {
                Err("write it without an exponent")
            }
            "" if !text.contains('.') => Err("that is more than any balance"),
            // A program that prints a raw amount as a float must not have it taken for tokens.
            "" if number.fraction().is_empty() => {
                Err("that is ambiguous: add the symbol for tokens, as in 2ASY, \
                 or leave out the point for the smallest unit")
            }
            "" => Ok(Self::Tokens { number, symbol: None }),
            _ => Ok(Self::Tokens { number, symbol: Some(symbol.into()) }),
        }
    }
}

impl Amount {
    /// In the smallest unit of a chain with `token`.
    pub fn raw(&self, token: Option<&Token>) -> Result<Balance> {
        let invalid = |cause: String| Error::usage("InvalidAmount", cause);
        let (number, typed) = match self {
            Self::Raw(raw) => return Ok(*raw),
            Self::Tokens { number, symbol } => (number, symbol),
        };
        let Some(Token { symbol, decimals, .. }) = token else {
            return Err(invalid("this chain names no token; give its smallest unit".into()));
        };
        if let Some(other) = typed.as_ref().filter(|typed| !typed.eq_ignore_ascii_case(symbol)) {
            return Err(invalid(format!("this chain's token is {symbol}, and not {other:?}")));
        }
        let raw = number.shifted((*decimals).into());
        if !raw.fraction().is_empty() {
            return Err(invalid(format!(
                "{symbol} has {decimals} decimals, and {number} has more"
            )));
        }
        raw.whole().ok_or_else(|| invalid(format!("{number} {symbol} is more than any balance")))
    }
}
