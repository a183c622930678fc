//! From a transaction's bytes to what a proof holds of it.

use super::{Digests, Transaction, TransactionBytes, Transparent, shielded, version::Version};
use crate::{
    Error,
    wire::{Reader, blake2b},
};
use alloc::vec::Vec;

impl Transaction {
    /// Takes one whole transaction of any version.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let transaction = Self::read(&mut reader)?;
        if reader.rest().is_empty() { Ok(transaction) } else { Err(Error::MalformedTransaction) }
    }

    /// Reads the next transaction, as of a block.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let start = reader.rest();
        let version = Version::read(&mut Reader::new(start))?;
        if version >= Version::V5 {
            return read_digests(reader, version).map(Self::Digests);
        }
        Version::read(reader)?;
        read_inputs(reader, |_, _| {})?;
        read_outputs(reader)?;
        let _lock_time = reader.bytes(4)?;
        if version >= Version::V3 {
            let _expiry = reader.bytes(4)?;
        }
        shielded::skip_before_v5(reader, version)?;
        bounded(reader.since(start)).map(Self::Whole)
    }
}

fn read_digests(reader: &mut Reader<'_>, version: Version) -> Result<Digests, Error> {
    let header = reader.array()?;
    let mut prevouts = Vec::new();
    let mut sequences = Vec::new();
    read_inputs(reader, |prevout, sequence| {
        prevouts.push(prevout);
        sequences.push(sequence);
    })?;
    let outputs = bounded(read_outputs(reader)?)?;
    let has_transparent = !prevouts.is_empty() || !outputs.is_empty();
    let transparent = has_transparent.then(|| Transparent {
        prevouts: blake2b(b"ZTxIdPrevoutHash", prevouts),
        sequences: blake2b(b"ZTxIdSequencHash", sequences),
        outputs,
    });

    let sapling = shielded::sapling(reader, version)?;
    let (orchard, ironwood) = if version == Version::V5 {
        (shielded::ORCHARD_V5.digest(reader)?, None)
    } else {
        (shielded::ORCHARD_V6.digest(reader)?, Some(shielded::IRONWOOD.digest(reader)?))
    };
    Ok(Digests { header, transparent, sapling, orchard, ironwood })
}

/// Hands `each` input's previous output and sequence number over.
pub fn read_inputs<'a>(
    reader: &mut Reader<'a>,
    mut each: impl FnMut(&'a [u8], &'a [u8]),
) -> Result<(), Error> {
    for _ in 0..reader.compact_size()? {
        let prevout = reader.bytes(36)?;
        let _script = reader.list(1)?;
        each(prevout, reader.bytes(4)?);
    }
    Ok(())
}

/// Returns the outputs' bytes, without their count.
fn read_outputs<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8], Error> {
    let count = reader.compact_size()?;
    let start = reader.rest();
    for _ in 0..count {
        read_output(reader)?;
    }
    Ok(reader.since(start))
}

/// Returns an output's amount and script.
pub fn read_output<'a>(reader: &mut Reader<'a>) -> Result<(u64, &'a [u8]), Error> {
    let amount = i64::from_le_bytes(reader.array()?);
    let amount = amount.try_into().map_err(|_| Error::MalformedTransaction)?;
    Ok((amount, reader.list(1)?))
}

fn bounded(bytes: &[u8]) -> Result<TransactionBytes, Error> {
    bytes.to_vec().try_into().map_err(|_| Error::MalformedTransaction)
}
