//! Why a Zcash header or proof is rejected.

/// Why a checkpoint, a header or a proof is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// A cause that every relay has.
    #[error(transparent)]
    Chain(#[from] assay_header_chain::Error),
    /// The header has the wrong length for the network's Equihash parameters.
    #[error("the header has the wrong length for this network; one of Zcash is 1487 bytes long")]
    WrongHeaderLength,
    /// The solution's length is not written in its shortest form.
    #[error("the header misstates its solution's length")]
    WrongSolutionPrefix,
    /// The version is below 4.
    #[error("a Zcash header's version is at least 4")]
    VersionTooLow,
    /// The compact bits state no target.
    #[error(transparent)]
    InvalidTarget(#[from] assay_work::TargetError),
    /// The target is easier than the network allows.
    #[error("the target is easier than this network allows")]
    TargetAboveLimit,
    /// The Equihash solution is invalid.
    #[error(transparent)]
    Solution(#[from] assay_equihash::Error),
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
