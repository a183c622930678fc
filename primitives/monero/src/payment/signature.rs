//! The signature that a shared secret is the right one: a proof that two discrete logarithms are equal.

use super::curve::{Point, hash_to_scalar};
use crate::{Error, wire::keccak};
use assay_header_chain::Hash;
use codec::{Decode, DecodeWithMemTracking, Encode};
use curve25519_dalek::{
    EdwardsPoint, Scalar, constants::ED25519_BASEPOINT_POINT, traits::VartimeMultiscalarMul,
};
use scale_info::TypeInfo;

/// Whose wallet made a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub enum Prover {
    /// An `OutProofV2`, by the transaction's secret keys.
    #[codec(index = 0)]
    Sender,
    /// An `InProofV2`, by the address's secret view key.
    #[codec(index = 1)]
    Recipient,
}

/// The secret between one of a transaction's keys and an address, with its signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct SharedSecret {
    /// 0 for the main key, and `i + 1` for the additional key of output `i`.
    pub key_index: u8,
    /// The secret.
    pub point: [u8; 32],
    /// The signature's first half.
    pub challenge: [u8; 32],
    /// Its second half.
    pub response: [u8; 32],
}

/// All that the signatures of one proof have in common.
pub struct Verifier {
    /// The hash of the txid and the message.
    pub digest: Hash,
    pub prover: Prover,
    pub view_key: Point,
    /// A subaddress's spend key, which takes the place of the curve's generator.
    pub base_point: Option<Point>,
}

impl Verifier {
    /// Returns the secret, if it is the one between the transaction's `key` and the address.
    pub fn verify(&self, key: Point, secret: &SharedSecret) -> Result<EdwardsPoint, Error> {
        let canonical = |bytes| Scalar::from_canonical_bytes(bytes).into_option();
        let challenge = canonical(secret.challenge).ok_or(Error::WrongSignature)?;
        let response = canonical(secret.response).ok_or(Error::WrongSignature)?;
        let shared = Point::parse(secret.point)?;

        // The challenge tells the sender from the recipient only by the order of these two.
        if key.bytes == self.view_key.bytes {
            return Err(Error::WrongSignature);
        }
        let [own, other] = self.own_and_other(key);
        let combine = |points| EdwardsPoint::vartime_multiscalar_mul([challenge, response], points);
        let nonces = [[own.point, self.generator()], [shared.point, other.point]].map(combine);
        if self.challenge(key, &shared.bytes, nonces) != challenge {
            return Err(Error::WrongSignature);
        }
        Ok(shared.point)
    }

    /// The public key whose secret the prover has, and the other party's.
    pub fn own_and_other(&self, key: Point) -> [Point; 2] {
        match self.prover {
            Prover::Sender => [key, self.view_key],
            Prover::Recipient => [self.view_key, key],
        }
    }

    pub fn generator(&self) -> EdwardsPoint {
        self.base_point.map_or(ED25519_BASEPOINT_POINT, |base| base.point)
    }

    /// Version 1 left the last four parts out, and is not accepted.
    pub fn challenge(&self, key: Point, shared: &[u8; 32], nonces: [EdwardsPoint; 2]) -> Scalar {
        let [first, second] = nonces.map(|nonce| nonce.compress().0);
        let domain = keccak(&[b"TXPROOF_V2"]);
        let [own, other] = self.own_and_other(key).map(|key| key.bytes);
        let base = self.base_point.map_or([0; 32], |base| base.bytes);
        hash_to_scalar(&[&self.digest, shared, &first, &second, &domain, &own, &other, &base])
    }
}
