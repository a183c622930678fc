//! What a shared secret fixes of an output: its key, its view tag, and how its amount is hidden.

use super::curve::{commit, hash_to_scalar};
use crate::{
    Error,
    wire::{keccak, varint},
};
use curve25519_dalek::{EdwardsPoint, Scalar};

/// An output as it stands in a transaction.
#[derive(Clone, Copy, Debug)]
pub struct HiddenOutput {
    /// Its one-time key.
    pub key: [u8; 32],
    /// The byte by which a wallet skips most outputs of others.
    pub view_tag: u8,
    /// The amount, as only the sender and the recipient can read it.
    pub encrypted_amount: u64,
    /// The amount, as consensus counts it.
    pub commitment: [u8; 32],
}

/// Eight times a shared secret, which clears any part of small order.
pub struct Derivation([u8; 32]);

impl Derivation {
    pub fn new(secret: &EdwardsPoint) -> Self {
        Self(secret.mul_by_cofactor().compress().0)
    }

    /// The secrets of the output at `index`.
    pub fn at(&self, index: usize) -> OutputSecrets {
        let index = varint(index);
        let [view_tag, ..] = keccak(&[b"view_tag", &self.0, &index]);
        OutputSecrets { scalar: hash_to_scalar(&[&self.0, &index]), view_tag }
    }
}

pub struct OutputSecrets {
    scalar: Scalar,
    pub view_tag: u8,
}

impl OutputSecrets {
    /// The amount of `output`, or `None` if it does not pay `spend_key`.
    pub fn open(
        &self,
        output: &HiddenOutput,
        spend_key: &EdwardsPoint,
    ) -> Result<Option<u64>, Error> {
        if self.key(spend_key) != output.key {
            return Ok(None);
        }
        // The recipient's wallet would never look at it.
        if self.view_tag != output.view_tag {
            return Err(Error::WrongViewTag);
        }
        // Consensus does not check the encrypted amount, so a sender can write anything there.
        let amount = output.encrypted_amount ^ self.amount_pad();
        if self.commitment(amount)? != output.commitment {
            return Err(Error::WrongCommitment);
        }
        Ok(Some(amount))
    }

    pub fn key(&self, spend_key: &EdwardsPoint) -> [u8; 32] {
        (EdwardsPoint::mul_base(&self.scalar) + spend_key).compress().0
    }

    pub fn amount_pad(&self) -> u64 {
        let hash = keccak(&[b"amount", self.scalar.as_bytes()]);
        u64::from_le_bytes(core::array::from_fn(|index| hash[index]))
    }

    pub fn commitment(&self, amount: u64) -> Result<[u8; 32], Error> {
        commit(&hash_to_scalar(&[b"commitment_mask", self.scalar.as_bytes()]), amount)
    }
}
