//! JSON as tests read it.

use serde_json::Value;
use std::{fmt::Debug, str::FromStr};

/// A JSON object whose accessors panic on a field that is missing or of another type.
#[derive(Clone, Debug, PartialEq)]
pub struct Record(pub Value);

impl Record {
    /// Reads one JSON value, and nothing after it.
    pub fn parse(json: &str) -> Self {
        Self(serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json:?}")))
    }

    /// Whether the field is there and not null.
    pub fn has(&self, field: &str) -> bool {
        !self.0[field].is_null()
    }

    /// A nested value.
    pub fn get(&self, field: &str) -> Self {
        Self(self.0[field].clone())
    }

    /// The items of a list.
    pub fn list(&self, field: &str) -> Vec<Self> {
        self.field(field, Value::as_array).iter().cloned().map(Self).collect()
    }

    /// A string.
    pub fn text(&self, field: &str) -> &str {
        self.field(field, Value::as_str)
    }

    /// A boolean.
    pub fn flag(&self, field: &str) -> bool {
        self.field(field, Value::as_bool)
    }

    /// A number, or a decimal string.
    pub fn number<T: FromStr<Err: Debug>>(&self, field: &str) -> T {
        self.0[field].to_string().trim_matches('"').parse().expect(field)
    }

    /// A hex string.
    pub fn bytes(&self, field: &str) -> Vec<u8> {
        hex::decode(self.text(field)).expect(field)
    }

    /// A hex string of `N` bytes.
    pub fn array<const N: usize>(&self, field: &str) -> [u8; N] {
        self.bytes(field).try_into().expect(field)
    }

    /// A list of hex strings.
    pub fn byte_strings(&self, field: &str) -> Vec<Vec<u8>> {
        let decode = |item: &Value| hex::decode(item.as_str().expect(field)).expect(field);
        self.field(field, Value::as_array).iter().map(decode).collect()
    }

    fn field<'a, T>(&'a self, field: &str, read: fn(&'a Value) -> Option<T>) -> T {
        read(&self.0[field]).unwrap_or_else(|| panic!("no fitting `{field}` in {}", self.0))
    }
}
