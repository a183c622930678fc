//! The JSON of receipts, samples and manifests. Bytes are hex, and weights are decimal strings.

use crate::error::{Error, Result};
use assay_formats::{Hex, clip, text};
use assay_sum_trie::{Digest, Format};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, de::DeserializeOwned};
use std::fmt::{self, Display};

pub const VERSION: u64 = 1;
const DIGEST_LEN: usize = Format::Sum.digest_len();

/// Reads a file that holds one `what`.
pub fn parse<T: DeserializeOwned>(what: &'static str, contents: &[u8]) -> Result<T> {
    Ok(parse_all(what, contents, 1)?.remove(0))
}

/// Reads a file that holds from one to `most` of `what`, one after another.
pub fn parse_all<T: DeserializeOwned>(
    what: &'static str,
    contents: &[u8],
    most: usize,
) -> Result<Vec<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }

    let text = text::decode(contents)?;
    let mut count = 0;
    for object in serde_json::Deserializer::from_str(&text).into_iter::<Versioned>() {
        check_version(object.map_err(|error| malformed(what, error))?.version)?;
        count += 1;
        if count > most {
            return Err(Error::TooManyObjects(most));
        }
    }
    if count == 0 {
        return Err(malformed(what, "the file is empty"));
    }
    let mut objects = serde_json::Deserializer::from_str(&text);
    let parsed = (0..count).map(|_| serde_path_to_error::deserialize(&mut objects));
    parsed.map(|object| object.map_err(|error| malformed(what, error))).collect()
}

pub fn check_version(found: u64) -> Result<()> {
    if found != VERSION {
        return Err(assay_formats::Error::UnknownVersion { found, known: VERSION }.into());
    }
    Ok(())
}

pub fn malformed(what: &'static str, cause: impl Display) -> Error {
    Error::Malformed { what, cause: clip(&cause.to_string()) }
}

/// One line of JSON in printable ASCII, so that no row's text can steer a terminal that shows it.
pub fn to_ascii(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)?;
    if json.is_ascii() && !json.contains('\x7f') {
        return Ok(json);
    }
    let mut ascii = String::with_capacity(json.len());
    // Any other character stands within a string, where its escape means the same.
    for character in json.chars() {
        if matches!(character, ' '..='~') {
            ascii.push(character);
        } else {
            let mut units = [0; 2];
            let units = character.encode_utf16(&mut units);
            ascii.extend(units.iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    Ok(ascii)
}

/// The `version` field, which [`parse`] checks before any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        field.serialize_u64(VERSION)
    }
}

/// A digest of a sum trie.
struct HexDigest(Digest);

impl Serialize for HexDigest {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        Hex(self.0.to_array()).serialize(field)
    }
}

impl<'de> Deserialize<'de> for HexDigest {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        field.deserialize_str(HexDigestVisitor)
    }
}

/// Reads the digits in place. A folder has gigabytes of them.
struct HexDigestVisitor;

impl de::Visitor<'_> for HexDigestVisitor {
    type Value = HexDigest;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<HexDigest, E> {
        let mut bytes = [0; DIGEST_LEN];
        // The length rules out a leading `0x`, which the receipt page would not take.
        let is_hex = digits.len() == 2 * DIGEST_LEN
            && const_hex::decode_to_slice(digits, &mut bytes).is_ok();
        let digest = Digest::from_bytes(Format::Sum, &bytes).filter(|_| is_hex);
        digest.map(HexDigest).ok_or_else(|| E::custom("expected 48 bytes of hex"))
    }
}

pub mod root {
    use super::*;
    use assay_sum_trie::Root;

    pub fn serialize<S: Serializer>(root: &Root, field: S) -> Result<S::Ok, S::Error> {
        HexDigest(root.digest()).serialize(field)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(field: D) -> Result<Root, D::Error> {
        HexDigest::deserialize(field).map(|digest| Root::Sum(digest.0))
    }
}

pub mod digests {
    use super::*;

    pub fn serialize<S: Serializer>(digests: &[Digest], field: S) -> Result<S::Ok, S::Error> {
        field.collect_seq(digests.iter().copied().map(HexDigest))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<Digest>, D::Error> {
        Ok(Vec::<HexDigest>::deserialize(field)?.into_iter().map(|digest| digest.0).collect())
    }
}

pub mod weight {
    use super::*;

    pub fn serialize<S: Serializer>(weight: &u64, field: S) -> Result<S::Ok, S::Error> {
        field.collect_str(weight)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(field: D) -> Result<u64, D::Error> {
        let text = String::deserialize(field)?;
        let weight = text.parse().ok().filter(|_| !text.starts_with('+'));
        weight.ok_or_else(|| de::Error::custom("expected a whole number below 2^64"))
    }
}
