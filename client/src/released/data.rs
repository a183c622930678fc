//! DATA: a file if one has that name, `-` for standard input, or hex.

use crate::Result;
use assay_formats::data;
pub use data::MAX_DATA_LEN;
use std::path::Path;

/// What DATA turned out to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// Hex, decoded, or raw bytes.
    Bytes(Vec<u8>),
    /// A JSON object or string.
    Json(serde_json::Value),
}

impl Data {
    /// See [`data::Data::read`].
    pub fn read(argument: &str) -> Result<Self> {
        Ok(Self::new(data::Data::read(argument)?))
    }

    /// See [`data::Data::parse`].
    pub fn parse(contents: Vec<u8>) -> Result<Self> {
        Ok(Self::new(data::Data::parse(contents)?))
    }

    /// See [`data::Data::into_bytes`].
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes),
            Self::Json(reply) => Ok(data::Data::Json(reply).into_bytes()?),
        }
    }

    fn new(data: data::Data) -> Self {
        match data {
            data::Data::Bytes(bytes) => Self::Bytes(bytes),
            data::Data::Json(value) => Self::Json(value),
        }
    }
}

/// See [`data::read_bytes`].
pub fn read_bytes(argument: &str) -> Result<Vec<u8>> {
    Ok(data::read_bytes(argument)?)
}

/// See [`data::from_hex`].
pub fn from_hex(text: &str) -> Result<Vec<u8>> {
    Ok(data::from_hex(text)?)
}

/// See [`data::array_from_hex`].
pub fn array_from_hex<const N: usize>(text: &str) -> Result<[u8; N]> {
    Ok(data::array_from_hex(text)?)
}

/// See [`data::read_bounded`].
pub fn read_bounded(path: &Path) -> Result<Vec<u8>> {
    Ok(data::read_bounded(path)?)
}
