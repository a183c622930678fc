//! The rejections that every relay has.

/// Why a checkpoint, a batch or a proof is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// The network's parameters make no sense.
    #[error("the network's parameters are out of range, or its eras out of order")]
    InvalidNetwork,
    /// The checkpoint's history is empty, too long, or at odds with itself.
    #[error("the checkpoint does not fit its height")]
    InvalidCheckpoint,
    /// The rules need headers from before the oldest that is kept.
    #[error("the rules need more headers before the checkpoint")]
    TooLittleHistory,
    /// An era was to start at or below the tip.
    #[error("a new era must start above the tip")]
    EraTooEarly,
    /// The network has [`MAX_ERAS`](crate::MAX_ERAS) already.
    #[error("the network has no room for another era")]
    TooManyEras,
    /// The batch has no header.
    #[error("the batch is empty")]
    EmptyBatch,
    /// A header of the batch is not the child of the one before it.
    #[error("each header must follow the one before it")]
    NotConsecutive,
    /// The batch joins none of the recent headers.
    #[error("the first header follows none of the relay's recent headers")]
    UnknownParent,
    /// The batch would replace a final header.
    #[error("the fork would replace a final block")]
    ForkTooDeep,
    /// The batch leaves a fork that still loses, and is too long to keep.
    #[error("the fork has less work than the best chain, and is too long to keep")]
    ForkTooLong,
    /// A header's time is too early for the median of those before it.
    #[error("the header's time is too early for the median of those before it")]
    TimeTooEarly,
    /// A header's time is too far ahead of the clock. It may pass later.
    #[error("the header's time is over two hours ahead of the chain's clock")]
    TimeInFuture,
    /// A height passes 32 bits, or a sum of work 128.
    #[error("the height or the work is too large")]
    Overflow,
    /// The block is higher than the tip.
    #[error("the relay has not reached that block")]
    AboveTip,
    /// The block is lower than any that can be proved.
    #[error("the block is before the checkpoint, or has been pruned")]
    TooOld,
    /// The best chain has another block at that height.
    #[error("the block is not in the best chain")]
    NotInBestChain,
    /// The Merkle branch has the wrong shape, or leads to another root.
    #[error("the proof does not lead from the transaction to its block")]
    WrongBranch,
}
