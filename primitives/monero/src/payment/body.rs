//! The keys and the hidden outputs of a transaction.

use super::{MAX_OUTPUTS, curve::Point, derivation::HiddenOutput};
use crate::{
    Error,
    transaction::skip_inputs,
    wire::{Reader, TAGGED_KEY_OUTPUT},
};
use alloc::{collections::BTreeSet, vec::Vec};

/// An encrypted amount and a commitment.
pub const BASE_LEN_PER_OUTPUT: u32 = 8 + 32;

/// RingCT with CLSAG and Bulletproofs+, which is the only type that Monero's version 16 allows.
const KNOWN_TYPE: u8 = 6;

pub struct Body {
    /// The main key, and then none or one for each output.
    pub keys: Vec<Point>,
    pub outputs: Vec<HiddenOutput>,
}

impl Body {
    pub fn parse(prefix: &[u8], base: &[u8]) -> Result<Self, Error> {
        Self::read(Reader::new(prefix), Reader::new(base)).map_err(|error| match error {
            Error::Blob(_) => Error::MalformedTransaction,
            other => other,
        })
    }

    fn read(mut prefix: Reader<'_>, mut base: Reader<'_>) -> Result<Self, Error> {
        let require = |is_known: bool| is_known.then_some(()).ok_or(Error::UnsupportedTransaction);
        require(prefix.varint::<u64>()? == 2)?;
        // A lock can last for centuries. Every coinbase has one too.
        if prefix.varint::<u64>()? != 0 {
            return Err(Error::LockedOutput);
        }
        require(base.array()? == [KNOWN_TYPE])?;
        require(skip_inputs(&mut prefix)?)?;
        let count: u32 = prefix.varint()?;
        require((1..=MAX_OUTPUTS).contains(&count))?;

        let _fee: u64 = base.varint()?;
        let mut amounts = Reader::new(base.bytes(8 * u64::from(count))?);
        let mut outputs = Vec::new();
        for _ in 0..count {
            let plain_amount: u64 = prefix.varint()?;
            require(plain_amount == 0 && prefix.array()? == [TAGGED_KEY_OUTPUT])?;
            let key = prefix.array()?;
            let [view_tag] = prefix.array()?;
            let encrypted_amount = u64::from_le_bytes(amounts.array()?);
            outputs.push(HiddenOutput {
                key,
                view_tag,
                encrypted_amount,
                commitment: base.array()?,
            });
        }
        let extra_len = prefix.varint()?;
        let extra = prefix.bytes(extra_len)?;
        prefix.finish()?;
        base.finish()?;
        Ok(Self { keys: Extra::parse(extra)?.keys(outputs.len())?, outputs })
    }
}

/// The keys in a transaction's extra bytes, which consensus does not check.
#[derive(Default)]
struct Extra<'a> {
    main_key: Option<[u8; 32]>,
    additional_keys: Option<&'a [[u8; 32]]>,
}

impl<'a> Extra<'a> {
    /// Reads as far as a wallet does, and up to there takes only what wallets write, so that both find the same outputs.
    fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        const MAIN_KEY: u8 = 1;
        const NONCE: u8 = 2;
        const MERGED_MINING: u8 = 3;
        const ADDITIONAL_KEYS: u8 = 4;
        const MINERGATE: u8 = 0xde;

        let mut extra = Self::default();
        let mut reader = Reader::new(bytes);
        while let Ok([tag]) = reader.array() {
            match tag {
                MAIN_KEY if extra.main_key.is_none() => extra.main_key = Some(reader.array()?),
                NONCE => {
                    let len: u8 = reader.varint()?;
                    reader.bytes(len.into())?;
                }
                ADDITIONAL_KEYS if extra.additional_keys.is_none() => {
                    let count: u32 = reader.varint()?;
                    let (keys, _) = reader.bytes(32 * u64::from(count))?.as_chunks();
                    extra.additional_keys = Some(keys);
                }
                MAIN_KEY | ADDITIONAL_KEYS | MERGED_MINING | MINERGATE => {
                    return Err(Error::MalformedTransaction);
                }
                // A wallet reads nothing after padding, or after a tag that it does not know.
                _ => break,
            }
        }
        Ok(extra)
    }

    fn keys(self, outputs: usize) -> Result<Vec<Point>, Error> {
        // A wallet skips a transaction without a main key, whatever else it has.
        let main_key = self.main_key.ok_or(Error::MalformedTransaction)?;
        let additional_keys = self.additional_keys.unwrap_or_default();
        let keys = [&[main_key], additional_keys].concat();
        // A signature does not cover its key's index, so a repeated key would give a proof two encodings.
        let are_distinct = BTreeSet::from_iter(&keys).len() == keys.len();
        if ![0, outputs].contains(&additional_keys.len()) || !are_distinct {
            return Err(Error::MalformedTransaction);
        }
        // Also the keys of others' outputs: to spend an output, a wallet may need every key before its own.
        keys.into_iter().map(Point::parse).collect()
    }
}
