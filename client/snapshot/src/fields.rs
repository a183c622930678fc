//! Joins fields into bytes that can be split in only one way.

use sha2::{Digest, Sha256};

/// Each field after its length, in four big-endian bytes.
pub fn join(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(fields.iter().map(|field| 4 + field.len()).sum());
    for field in fields {
        bytes.extend_from_slice(&(field.len() as u32).to_be_bytes());
        bytes.extend_from_slice(field);
    }
    bytes
}

pub fn hash(fields: &[&[u8]]) -> [u8; 32] {
    Sha256::digest(join(fields)).into()
}

/// A number below `bound`, which is from 1 to 2^64. Taking it from 128 bits leaves no bias that counts.
pub fn draw(fields: &[&[u8]], bound: u128) -> u64 {
    let random = u128::from_be_bytes(hash(fields).as_chunks().0[0]);
    (random % bound) as u64
}
