//! Points and scalars of Ed25519, as Monero encodes and hashes them.

use crate::{Error, wire::keccak};
use curve25519_dalek::{EdwardsPoint, Scalar, edwards::CompressedEdwardsY};

/// The generator by which a commitment multiplies its amount.
const H: CompressedEdwardsY = CompressedEdwardsY([
    0x8b, 0x65, 0x59, 0x70, 0x15, 0x37, 0x99, 0xaf, 0x2a, 0xea, 0xdc, 0x9f, 0xf1, 0xad, 0xd0, 0xea,
    0x6c, 0x72, 0x51, 0xd5, 0x41, 0x54, 0xcf, 0xa9, 0x2c, 0x17, 0x3a, 0x0d, 0xd3, 0x9c, 0x1f, 0x94,
]);

/// A point of large order, with its one valid encoding.
#[derive(Clone, Copy)]
pub struct Point {
    pub point: EdwardsPoint,
    pub bytes: [u8; 32],
}

impl Point {
    /// A key of small order would make a secret that everyone knows.
    pub fn parse(bytes: [u8; 32]) -> Result<Self, Error> {
        let point = CompressedEdwardsY(bytes).decompress().ok_or(Error::InvalidPoint)?;
        if point.is_small_order() || point.compress().0 != bytes {
            return Err(Error::InvalidPoint);
        }
        Ok(Self { point, bytes })
    }
}

pub fn hash_to_scalar(parts: &[&[u8]]) -> Scalar {
    Scalar::from_bytes_mod_order(keccak(parts))
}

/// The Pedersen commitment `mask·G + amount·H`.
pub fn commit(mask: &Scalar, amount: u64) -> Result<[u8; 32], Error> {
    let generator = H.decompress().ok_or(Error::InvalidPoint)?;
    let sum = EdwardsPoint::vartime_double_scalar_mul_basepoint(&amount.into(), &generator, mask);
    Ok(sum.compress().0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use curve25519_dalek::constants::{ED25519_BASEPOINT_COMPRESSED, EIGHT_TORSION};

    #[test]
    fn the_second_generator_is_eight_times_the_hash_of_the_first() {
        let hashed = CompressedEdwardsY(keccak(&[&ED25519_BASEPOINT_COMPRESSED.0]));
        assert_eq!(hashed.decompress().unwrap().mul_by_cofactor().compress(), H);
    }

    #[test]
    fn a_point_of_small_order_or_in_a_second_encoding_is_refused() {
        for point in EIGHT_TORSION {
            assert!(Point::parse(point.compress().0).is_err());
        }
        // The field has 2^255 - 19 elements, so this is a second spelling of y = 3.
        let [mut canonical, mut wrapped] = [[0; 32], [0xff; 32]];
        canonical[0] = 3;
        wrapped[0] = 0xed + 3;
        wrapped[31] = 0x7f;
        assert!(Point::parse(canonical).is_ok());
        assert!(Point::parse(wrapped).is_err());
    }
}
