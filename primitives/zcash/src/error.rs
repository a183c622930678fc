//! Why a Zcash header or proof is refused.

/// A refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[non_exhaustive]
pub enum Error {
    /// One that every relay has.
    #[error(transparent)]
    Chain(#[from] assay_header_chain::Error),
    /// The header has the wrong length for the network's Equihash parameters.
    #[error("the header has the wrong length for this network")]
    WrongHeaderLength,
    /// The solution's length is not written in its shortest form.
    #[error("the header misstates its solution's length")]
    WrongSolutionPrefix,
    /// The version is below 4.
    #[error("a Zcash header's version is at least 4")]
    VersionTooLow,
    /// The target is not the one that the ancestors call for.
    #[error("the header's target is not the one that its ancestors call for")]
    WrongTarget,
    /// The hash is larger than the target.
    #[error("the header's hash does not meet its target")]
    HashAboveTarget,
    /// The time is too far past the median of those before it.
    #[error("the header's time is too late for the median of those before it")]
    TimeTooLate,
    /// The bytes are not a transaction of a known version.
    #[error("the transaction is malformed, or of an unknown version")]
    MalformedTransaction,
    /// The transaction has too few transparent outputs.
    #[error("the transaction has no transparent output of that number")]
    UnknownOutput,
}
