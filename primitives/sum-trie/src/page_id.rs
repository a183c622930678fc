//! The storage key of a page.

use crate::Path;
use alloc::vec::Vec;
use codec::{Decode, Encode, EncodeLike, Input, MaxEncodedLen, Output};
use core::array;
use scale_info::TypeInfo;

/// Names a page by the turns that lead to it.
///
/// It is encoded as a byte string: those turns, a 1 bit, and zeros up to a whole byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageId([u8; 32]);

impl PageId {
    /// The page under the node that `path` reaches at `depth`, which is below [`crate::MAX_DEPTH`].
    pub fn new(path: &Path, depth: usize) -> Self {
        let last = depth / 8;
        let end_bit = 0x80_u8 >> (depth % 8);
        let mut bytes = [0; 32];
        bytes[..last].copy_from_slice(&path.0[..last]);
        bytes[last] = path.0[last] & end_bit.wrapping_neg() | end_bit;
        Self(bytes)
    }
}

impl Encode for PageId {
    fn encode_to<T: Output + ?Sized>(&self, output: &mut T) {
        let padding = self.0.iter().rev().take_while(|byte| **byte == 0).count();
        self.0[..32 - padding].encode_to(output);
    }

    fn size_hint(&self) -> usize {
        Self::max_encoded_len()
    }
}

impl EncodeLike for PageId {}

impl Decode for PageId {
    fn decode<I: Input>(input: &mut I) -> Result<Self, codec::Error> {
        match Vec::<u8>::decode(input)? {
            bytes if bytes.len() <= 32 && bytes.last().is_some_and(|last| *last != 0) => {
                Ok(Self(array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))))
            }
            _ => Err("a page id is up to 32 bytes, of which the last is not zero".into()),
        }
    }
}

impl MaxEncodedLen for PageId {
    fn max_encoded_len() -> usize {
        33
    }
}

impl TypeInfo for PageId {
    type Identity = [u8];

    fn type_info() -> scale_info::Type {
        <[u8]>::type_info()
    }
}
