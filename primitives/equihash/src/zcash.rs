//! Zcash block headers, as the [Zcash protocol specification][spec] defines them in its sections on the block
//! header and the proof of work.
//!
//! | Offset | Bytes | Field |
//! | --- | --- | --- |
//! | 0 | 4 | version, signed |
//! | 4 | 32 | parent's hash |
//! | 36 | 32 | Merkle root |
//! | 68 | 32 | block commitments |
//! | 100 | 4 | time |
//! | 104 | 4 | compact target |
//! | 108 | 32 | nonce |
//! | 140 | 3 | `fd4005`, the solution's length |
//! | 143 | 1,344 | solution |
//!
//! [spec]: https://github.com/zcash/zips/blob/eb4d630172091ffb74b95ee8776aed8b65afd6b3/protocol/protocol.tex

use crate::{InProcess, Params, Personalization, Proof, Verifier};
use assay_work::{Target, TargetError, Work};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::array;
use scale_info::TypeInfo;
use sha2::{Digest, Sha256};

/// Zcash's Equihash personalisation.
pub const PERSONALIZATION: Personalization = *b"ZcashPoW";
/// The bytes of a header that are the Equihash input.
pub const INPUT_LEN: usize = 140;
/// The one encoding of the solution's length that is accepted.
pub const SOLUTION_PREFIX: [u8; 3] = [0xfd, 0x40, 0x05];
/// The bytes in a header.
pub const HEADER_LEN: usize = INPUT_LEN + SOLUTION_PREFIX.len() + Params::N200K9.solution_len();

/// The lowest version of a header. Miners have used higher ones.
pub const MIN_VERSION: i32 = 4;

/// The most bytes that a chain takes as a header. The room to spare lets it refuse padding by name.
pub const MAX_SUBMITTED_LEN: usize = 2048;

/// The network whose easiest target applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
#[non_exhaustive]
pub enum Network {
    /// Targets below 2^243.
    #[codec(index = 0)]
    Mainnet,
    /// Targets below 2^251.
    #[codec(index = 1)]
    Testnet,
}

impl Network {
    fn max_target_bits(self) -> usize {
        match self {
            Self::Mainnet => 243,
            Self::Testnet => 251,
        }
    }
}

/// Why a header is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// The header is not [`HEADER_LEN`] bytes long, or of a version that has no such format.
    /// [`check_version`] tells the two apart.
    #[error("a Zcash header is {HEADER_LEN} bytes long")]
    WrongHeaderLength,
    /// The solution's length is not written as [`SOLUTION_PREFIX`].
    #[error("the solution's length must be written as fd4005")]
    WrongSolutionPrefix,
    /// The compact bits state no target.
    #[error(transparent)]
    InvalidTarget(#[from] TargetError),
    /// The target is easier than the network allows.
    #[error("the target is easier than this network allows")]
    TargetAboveLimit,
    /// The header's hash is larger than its target.
    #[error("the header's hash does not meet its target")]
    HashAboveTarget,
    /// The Equihash solution is invalid.
    #[error(transparent)]
    Solution(#[from] crate::Error),
}

/// A header's version is below [`MIN_VERSION`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a Zcash header's version is at least {MIN_VERSION}")]
pub struct VersionTooLow;

/// Names the refusal of a header's version, for which [`Error`] has no variant of its own.
///
/// What is not of a header's length has no version, and passes.
pub fn check_version(header: &[u8]) -> Result<(), VersionTooLow> {
    let version = header.first_chunk().map(|bytes| i32::from_le_bytes(*bytes));
    let is_too_low = header.len() == HEADER_LEN && version < Some(MIN_VERSION);
    if is_too_low { Err(VersionTooLow) } else { Ok(()) }
}

/// A header whose work has been checked.
///
/// It proves that much work on those bytes, not that Zcash's main chain holds them. Hashes are in
/// the order in which explorers show them, the reverse of the header's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifiedHeader {
    network: Network,
    id: [u8; 32],
    parent: [u8; 32],
    merkle_root: [u8; 32],
    time: u32,
    work: Work,
}

impl VerifiedHeader {
    /// The network whose limit it meets.
    pub fn network(&self) -> Network {
        self.network
    }

    /// The block's hash.
    pub fn id(&self) -> [u8; 32] {
        self.id
    }

    /// The previous block's hash.
    pub fn parent(&self) -> [u8; 32] {
        self.parent
    }

    /// The root of the block's transactions.
    pub fn merkle_root(&self) -> [u8; 32] {
        self.merkle_root
    }

    /// The miner's clock, in seconds since 1970.
    pub fn time(&self) -> u64 {
        self.time.into()
    }

    /// The work that its target stands for.
    pub fn work(&self) -> Work {
        self.work
    }
}

/// Checks a header's version, encoding, target, hash and solution, in that order.
pub fn verify_header(network: Network, header: &[u8]) -> Result<VerifiedHeader, Error> {
    verify_header_with::<InProcess>(|bytes| Sha256::digest(bytes).into(), network, header)
}

/// As [`verify_header`], leaving the solution to `V` and the hash to `sha256`. A runtime's host has a faster one.
pub fn verify_header_with<V: Verifier>(
    sha256: fn(&[u8]) -> [u8; 32],
    network: Network,
    header: &[u8],
) -> Result<VerifiedHeader, Error> {
    check_version(header).map_err(|VersionTooLow| Error::WrongHeaderLength)?;
    let header: &[u8; HEADER_LEN] = header.try_into().map_err(|_| Error::WrongHeaderLength)?;
    if !header[INPUT_LEN..].starts_with(&SOLUTION_PREFIX) {
        return Err(Error::WrongSolutionPrefix);
    }
    let number_at = |offset: usize| u32::from_le_bytes(array::from_fn(|at| header[offset + at]));
    let target = Target::from_compact(number_at(104))?;
    if target.bits() > network.max_target_bits() {
        return Err(Error::TargetAboveLimit);
    }
    let hash = sha256(&sha256(header));
    if !target.is_met_by(&hash) {
        return Err(Error::HashAboveTarget);
    }
    V::verify(&proof_in(header))?;

    let reversed = |hash: &[u8]| array::from_fn(|at| hash[31 - at]);
    Ok(VerifiedHeader {
        network,
        id: reversed(&hash),
        parent: reversed(&header[4..36]),
        merkle_root: reversed(&header[36..68]),
        time: number_at(100),
        work: target.work(),
    })
}

/// The Equihash proof that `header` carries.
pub fn proof_in(header: &[u8; HEADER_LEN]) -> Proof<'_> {
    Proof {
        params: Params::N200K9,
        personalization: PERSONALIZATION,
        input: &header[..INPUT_LEN],
        solution: &header[INPUT_LEN + SOLUTION_PREFIX.len()..],
    }
}
