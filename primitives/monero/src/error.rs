//! Why a Monero header or proof is refused.

/// A refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[non_exhaustive]
pub enum Error {
    /// One that every relay has.
    #[error(transparent)]
    Chain(#[from] assay_header_chain::Error),
    /// One of a blob's encoding, or of its work.
    #[error(transparent)]
    Blob(#[from] assay_randomx::Error),
    /// The major version is not that of the height's era, or the vote is below it.
    #[error("the header's version is not that of its height")]
    WrongVersion,
    /// The block whose id keys the header's hash could still be replaced.
    #[error("the header's seed is not final yet")]
    SeedNotFinal,
    /// The bytes are not a transaction of version 2.
    #[error("the transaction is malformed, or not of version 2")]
    MalformedTransaction,
}
