//! Derives each row's salt from one secret.

use crate::{
    error::{Error, Result},
    fields,
    heading::Heading,
    leaves::Salt,
};
use assay_formats::text;
use hmac::{Hmac, Mac};
use sha2::Sha256;
use std::collections::BTreeSet;

const MIN_SECRET_LEN: usize = 16;
/// Zeros have fewer in any spelling, such as with `0x`, with dashes or in Base64. Random text never does.
const MIN_DISTINCT_BYTES: usize = 4;

/// A publisher's secret. Whoever has it and a table can tell whose each leaf is.
pub struct Secret(Vec<u8>);

impl Secret {
    /// Takes the contents of a salt file: its text without the space around it, or else its raw bytes.
    pub fn new(contents: &[u8]) -> Result<Self> {
        let bytes =
            text::from_bytes(contents).map_or(contents.into(), |text| Vec::from(text.trim()));
        if bytes.len() < MIN_SECRET_LEN {
            return Err(Error::ShortSecret(MIN_SECRET_LEN));
        }
        if BTreeSet::from_iter(&bytes).len() < MIN_DISTINCT_BYTES {
            return Err(Error::RepetitiveSecret);
        }
        Ok(Self(bytes))
    }
}

/// The salts of one snapshot. Any other label, unit, split or table gives others for every row.
pub struct Salts(Hmac<Sha256>);

impl Salts {
    pub fn new(secret: &Secret, heading: &Heading, split: u8, table_digest: &[u8; 32]) -> Self {
        let snapshot = fields::join(&[
            b"Assay snapshot salts",
            heading.label.as_bytes(),
            heading.unit.asset.as_bytes(),
            &heading.unit.decimals.to_be_bytes(),
            &[split],
            table_digest,
        ]);
        Self(keyed(&keyed(&secret.0).chain_update(snapshot).finalize().into_bytes()))
    }

    pub fn of(&self, key: &str) -> Salt {
        self.0.clone().chain_update(key).finalize().into_bytes().into()
    }
}

fn keyed(key: &[u8]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length")
}
