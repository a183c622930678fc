//! The check of one header's work, without its ancestors.

use crate::{
    Error, PERSONALIZATION, ParsedHeader, PublicNetwork,
    wire::{Sha256, reversed, sha256},
};
use assay_equihash::{InProcess, Params, Proof, Verifier};
use assay_work::{Target, Work};

/// A header that has passed every check but that of its Equihash solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate<'a> {
    network: PublicNetwork,
    header: ParsedHeader<'a>,
    work: Work,
}

impl<'a> Candidate<'a> {
    /// Checks a header's encoding, version, target and hash.
    pub fn check(sha256: Sha256, network: PublicNetwork, bytes: &'a [u8]) -> Result<Self, Error> {
        let header = ParsedHeader::parse_with(sha256, Params::N200K9, bytes)?;
        let target = Target::from_compact(header.detail.bits)?;
        if target > Target::from_compact(network.easiest_bits())? {
            return Err(Error::TargetAboveLimit);
        }
        if !target.is_met_by(&reversed(header.id)) {
            return Err(Error::HashAboveTarget);
        }
        Ok(Self { network, header, work: target.work() })
    }

    /// The block's hash.
    pub fn id(&self) -> [u8; 32] {
        self.header.id
    }

    /// The work that its target stands for.
    pub fn work(&self) -> Work {
        self.work
    }

    /// Has `V` check the solution.
    pub fn verify<V: Verifier>(&self) -> Result<VerifiedHeader, assay_equihash::Error> {
        let ParsedHeader { id, parent, time, detail, input, solution } = self.header;
        let params = Params::N200K9;
        V::verify(&Proof { params, personalization: PERSONALIZATION, input, solution })?;
        let merkle_root = reversed(detail.merkle_root);
        Ok(VerifiedHeader { network: self.network, id, parent, merkle_root, time, work: self.work })
    }
}

/// A header whose work has been checked.
///
/// It proves that much work on those bytes, not that Zcash's main chain holds them. Hashes are in
/// the order in which explorers show them, the reverse of the header's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifiedHeader {
    network: PublicNetwork,
    id: [u8; 32],
    parent: [u8; 32],
    merkle_root: [u8; 32],
    time: u64,
    work: Work,
}

impl VerifiedHeader {
    /// The network whose limit it meets.
    pub fn network(&self) -> PublicNetwork {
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
        self.time
    }

    /// The work that its target stands for.
    pub fn work(&self) -> Work {
        self.work
    }
}

/// Checks a header's encoding, version, target, hash and solution, in that order.
pub fn verify_header(network: PublicNetwork, bytes: &[u8]) -> Result<VerifiedHeader, Error> {
    Ok(Candidate::check(sha256, network, bytes)?.verify::<InProcess>()?)
}
