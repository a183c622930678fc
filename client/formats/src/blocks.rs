//! From a whole block to the part that the chain checks.
//!
//! Bytes that are not one block pass through unchanged, for the verifier to judge.

use assay_monero::{HashingBlob, hashing_blob_of};
use assay_zcash::{HEADER_LEN, INPUT_LEN, MIN_VERSION, SOLUTION_PREFIX};

/// The header of a Zcash block.
pub fn zcash_header(bytes: Vec<u8>) -> Vec<u8> {
    let is_block = bytes.get(HEADER_LEN..).is_some_and(starts_transactions);
    if is_block && second_zcash_header(&bytes).is_none() {
        // A copy, since a truncated vector would keep the whole block's memory.
        return bytes[..HEADER_LEN].into();
    }
    bytes
}

/// Where another header starts after the first, whether or not that one is whole or valid.
pub(crate) fn second_zcash_header(bytes: &[u8]) -> Option<usize> {
    let mut starts = bytes.get(HEADER_LEN..)?.windows(INPUT_LEN + SOLUTION_PREFIX.len());
    let is_header = |start: &[u8]| {
        start.ends_with(&SOLUTION_PREFIX) && start.starts_with(&MIN_VERSION.to_le_bytes())
    };
    starts.position(is_header).map(|offset| HEADER_LEN + offset)
}

/// Whether `body` starts with a count of transactions, and then a coinbase.
pub(crate) fn starts_transactions(body: &[u8]) -> bool {
    const SHORTEST_TRANSACTION: usize = 50;
    // One input, which spends no earlier output.
    let coinbase_input = [&[1][..], &[0; 32], &[0xff; 4]].concat();
    // Only the header is judged, so the count need not be in its shortest form.
    let (count, transactions) = match body {
        [0xfd, low, high, rest @ ..] => (u16::from_le_bytes([*low, *high]), rest),
        [count @ ..0xfd, rest @ ..] => (u16::from(*count), rest),
        _ => return false,
    };
    // What stands before the inputs depends on the transaction's version.
    let mut starts = transactions.windows(coinbase_input.len()).take(64);
    (1..=transactions.len() / SHORTEST_TRANSACTION).contains(&count.into())
        && starts.any(|window| window == coinbase_input)
}

/// The hashing blob of a Monero block.
pub fn monero_hashing_blob(bytes: Vec<u8>) -> Vec<u8> {
    if HashingBlob::parse(&bytes).is_ok() {
        bytes
    } else {
        hashing_blob_of(&bytes).unwrap_or(bytes)
    }
}
