//! The trie's hash function, which a runtime takes from its host.

use sha2::{Digest, compress256};

const BLOCK_LEN: usize = 64;
/// The padding takes a byte for its first bit, and eight for the message's length.
const MIN_PADDING_LEN: usize = 9;
/// From section 5.3.3 of FIPS 180-4.
const INITIAL_STATE: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

/// An implementation of SHA-256.
pub trait Sha256 {
    /// The hash of `message`.
    fn hash(message: &[u8]) -> [u8; 32];
}

/// SHA-256 in the calling code, on the processor's SHA instructions where it has them.
#[derive(Clone, Copy, Debug)]
pub struct Native;

impl Sha256 for Native {
    #[inline]
    fn hash(message: &[u8]) -> [u8; 32] {
        if message.len() + MIN_PADDING_LEN <= 2 * BLOCK_LEN {
            return hash_short(message);
        }
        sha2::Sha256::digest(message).into()
    }
}

/// Every node fits two blocks, and a streaming hasher's buffering would cost more than padding them here.
#[inline]
fn hash_short(message: &[u8]) -> [u8; 32] {
    let count = (message.len() + MIN_PADDING_LEN).div_ceil(BLOCK_LEN);
    let mut blocks = [[0; BLOCK_LEN]; 2];
    let padded = blocks[..count].as_flattened_mut();
    padded[..message.len()].copy_from_slice(message);
    padded[message.len()] = 0x80;
    let bit_len = 8 * message.len() as u64;
    padded[count * BLOCK_LEN - 8..].copy_from_slice(&bit_len.to_be_bytes());

    let mut state = INITIAL_STATE;
    compress256(&mut state, &blocks.map(Into::into)[..count]);
    let mut hash = [0; 32];
    hash.copy_from_slice(state.map(u32::to_be_bytes).as_flattened());
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_of_any_length_has_the_librarys_hash() {
        let bytes: [u8; 200] = core::array::from_fn(|index| index as u8 ^ 0xa5);
        for message in (0..bytes.len()).map(|len| &bytes[..len]) {
            assert_eq!(Native::hash(message)[..], sha2::Sha256::digest(message)[..]);
        }
    }
}
