//! JSON within limits, and with errors that name their field.

use crate::{
    error::{Error, Result, clip},
    hex_text::{array_from_hex, from_hex},
    limits::{MAX_JSON_CONTAINERS, MAX_JSON_VALUES},
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned},
};
use serde_json::Value;

/// Reads one document. A field that comes twice is rejected, as one of the two would be lost.
pub fn parse(text: &str) -> Result<Value> {
    let marks = Marks::count(text);
    if marks.openings > MAX_JSON_CONTAINERS || marks.openings + marks.commas > MAX_JSON_VALUES {
        return Err(Error::JsonTooLarge);
    }
    let unreadable = |error| Error::invalid_json(format!("the JSON cannot be read: {error}"));
    let value = serde_json::from_str(text).map_err(unreadable)?;
    if fields_in(&value) < marks.colons {
        return Err(Error::invalid_json("an object of the JSON has two fields of one name"));
    }
    Ok(value)
}

/// Rejects a file that states another version than the `known` one.
pub(crate) fn check_version(file: &Value, known: u64) -> Result<()> {
    match file["version"].as_u64() {
        Some(found) if found != known => Err(Error::UnknownVersion { found, known }),
        _ => Ok(()),
    }
}

/// The punctuation that stands outside strings.
#[derive(Default)]
struct Marks {
    openings: usize,
    commas: usize,
    colons: usize,
}

impl Marks {
    fn count(text: &str) -> Self {
        let mut marks = Self::default();
        let mut is_in_string = false;
        let mut bytes = text.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => is_in_string = !is_in_string,
                b'\\' => _ = bytes.next(),
                _ if is_in_string => {}
                b'{' | b'[' => marks.openings += 1,
                b',' => marks.commas += 1,
                b':' => marks.colons += 1,
                _ => {}
            }
        }
        marks
    }
}

fn fields_in(value: &Value) -> usize {
    match value {
        Value::Object(fields) => fields.len() + fields.values().map(fields_in).sum::<usize>(),
        Value::Array(items) => items.iter().map(fields_in).sum(),
        _ => 0,
    }
}

/// Takes `value` as a `T`, or says in which field it is not one.
pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| clip(&error.to_string()))
}

/// What a JSON-RPC reply or notice carries. Anything else is taken to be that already.
pub fn content_of(message: &Value) -> Result<&Value> {
    let error = &message["error"];
    if !error.is_null() {
        let words = error["message"].as_str().map_or_else(|| error.to_string(), String::from);
        return Err(Error::invalid_json(format!("the reply is an error: {words:?}")));
    }
    Ok(message.get("result").or(message.get("params")).unwrap_or(message))
}

/// A JSON field of hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hex<T>(pub T);

impl<T: AsRef<[u8]>> Serialize for Hex<T> {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        field.serialize_str(&const_hex::encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Hex<Vec<u8>> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        from_hex(&String::deserialize(field)?).map(Self).map_err(de::Error::custom)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Hex<[u8; N]> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        array_from_hex(&String::deserialize(field)?).map(Self).map_err(de::Error::custom)
    }
}

/// A field with a whole number, which may be written as a string.
pub struct Whole(pub u64);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(field)?;
        let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
        number.map(Self).ok_or_else(|| de::Error::custom("expected a whole number below 2^64"))
    }
}
