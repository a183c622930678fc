//! From a whole Monero block to its hashing blob.

use crate::{
    DecodeError, Transaction,
    blob::BlockHeader,
    merkle::tree_hash,
    transaction::NO_SIGNATURES,
    wire::{Reader, keccak, varint},
};
use alloc::{vec, vec::Vec};

/// The hashing blob of `block`: a header, the coinbase, and the other transactions' hashes.
pub fn hashing_blob_of(block: &[u8]) -> Result<Vec<u8>, DecodeError> {
    let (header, hashes) = split(block)?;
    let count = varint(hashes.len());
    Ok([header, &tree_hash(hashes), &count].concat())
}

/// The hashes of the transactions in `block`, the coinbase's first.
pub fn transactions_of(block: &[u8]) -> Result<Vec<[u8; 32]>, DecodeError> {
    let (_, hashes) = split(block)?;
    Ok(hashes)
}

fn split(block: &[u8]) -> Result<(&[u8], Vec<[u8; 32]>), DecodeError> {
    let mut reader = Reader::new(block);
    BlockHeader::read(&mut reader)?;
    let header = reader.consumed();

    let mut hashes = vec![read_coinbase(&mut reader)?];
    for _ in 0..reader.varint::<u64>()? {
        hashes.push(reader.array()?);
    }
    reader.finish()?;
    Ok((header, hashes))
}

/// Reads a version 2 coinbase transaction, and returns its hash.
fn read_coinbase(reader: &mut Reader<'_>) -> Result<[u8; 32], DecodeError> {
    const ONE_MINTING_INPUT: [u8; 2] = [1, 0xff];
    let require = |holds: bool| holds.then_some(()).ok_or(DecodeError::InvalidCoinbase);

    let start = reader.consumed().len();
    require(reader.varint::<u64>()? == 2)?;
    let _unlock_time: u64 = reader.varint()?;
    require(reader.array()? == ONE_MINTING_INPUT)?;
    let _height: u64 = reader.varint()?;
    require(reader.skip_outputs_and_extra()?)?;
    let prefix = &reader.consumed()[start..];
    require(reader.array()? == NO_SIGNATURES)?;
    let [prefix, base] = [prefix, &NO_SIGNATURES].map(|part| keccak(&[part]));
    Ok(Transaction { prefix, base, prunable: [0; 32] }.txid())
}
