//! The trie's hash function, which a runtime takes from its host.

use sha2::Digest;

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
        sha2::Sha256::digest(message).into()
    }
}
