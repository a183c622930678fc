//! The chain's token, for showing amounts to people.

use crate::generated::Balance;
use serde_json::Value;

/// A token's name and size, as the chain's specification states them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Its short name, in letters and digits.
    pub symbol: String,
    /// One token is ten to this power of the smallest unit.
    pub decimals: u8,
}

impl Token {
    /// A token of up to 38 `decimals`, such as another chain's coin.
    pub fn new(symbol: &str, decimals: u8) -> Self {
        Self { symbol: symbol.into(), decimals }
    }

    /// A chain of several tokens lists its own first.
    pub(crate) fn from_properties(properties: &Value) -> Option<Self> {
        let first = |name| properties[name].get(0).unwrap_or(&properties[name]);
        let symbol = first("tokenSymbol").as_str()?;
        let decimals = first("tokenDecimals").as_u64()?.try_into().ok()?;
        let is_word = (1..=16).contains(&symbol.len()) && symbol.chars().all(char::is_alphanumeric);
        let fits = u32::from(decimals) <= Balance::MAX.ilog10();
        (is_word && fits).then(|| Self { symbol: symbol.into(), decimals })
    }

    /// `amount` in tokens, exactly: `1.25 ASY`. Without a token it stays in the smallest unit.
    pub fn show(token: Option<&Self>, amount: Balance) -> String {
        let Some(Self { symbol, decimals }) = token else { return amount.to_string() };
        let unit = Balance::pow(10, (*decimals).into());
        let number = format!("{}.{:0>2$}", amount / unit, amount % unit, usize::from(*decimals));
        format!("{} {symbol}", number.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn amounts_are_shown_exactly() {
        let token = Token::from_properties(&json!({"tokenSymbol": ["ASY"], "tokenDecimals": 3}));
        let shown = [0, 1, 1_250, 20_000].map(|amount| Token::show(token.as_ref(), amount));
        assert_eq!(shown, ["0 ASY", "0.001 ASY", "1.25 ASY", "20 ASY"]);
        for (symbol, decimals) in [("\u{1b}[2J", 3), ("ASY", 39)] {
            let properties = json!({"tokenSymbol": symbol, "tokenDecimals": decimals});
            assert_eq!(Token::show(Token::from_properties(&properties).as_ref(), 20), "20");
        }
    }
}
