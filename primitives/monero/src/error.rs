//! Why a Monero header or proof is rejected.

/// Why bytes are not a block or a hashing blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum DecodeError {
    /// The bytes end before the last Monero field.
    #[error("the Monero data ends too soon")]
    Truncated,
    /// Bytes follow the last Monero field.
    #[error("bytes follow the end of the Monero data")]
    TrailingBytes,
    /// A varint is padded, or too large for its field.
    #[error("a Monero varint is padded or too large")]
    InvalidVarint,
    /// The major version is not one that is known to use RandomX v1.
    #[error("only Monero major versions 12 to 16 are known to use RandomX v1")]
    UnsupportedMoneroVersion,
    /// The block has no well-formed coinbase transaction.
    #[error("the Monero block has no valid coinbase transaction")]
    InvalidCoinbase,
}

/// Why a checkpoint, a header or a proof is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Error {
    /// A cause that every relay has.
    #[error(transparent)]
    Chain(#[from] assay_header_chain::Error),
    /// The blob is malformed.
    #[error(transparent)]
    Blob(#[from] DecodeError),
    /// The major version is not that of the height's era, or the vote is below it.
    #[error("the header's version is not that of its height")]
    WrongVersion,
    /// The block whose id keys the header's hash could still be replaced.
    #[error("the header's seed is not final yet")]
    SeedNotFinal,
    /// The bytes are not a transaction of version 2.
    #[error("the transaction is malformed, or not of version 2")]
    MalformedTransaction,
    /// The payment proof has the bytes of another transaction.
    #[error("the payment proof has the bytes of another transaction")]
    OtherTransaction,
    /// Only a payment in a transaction of RingCT type 6, with view tags, can be proved.
    #[error("only a payment in a transaction of RingCT type 6, with view tags, can be proved")]
    UnsupportedTransaction,
    /// The transaction's outputs are locked until a later time.
    #[error("the transaction's outputs are locked until a later time")]
    LockedOutput,
    /// A key or a shared secret is no valid point, or has small order.
    #[error("a key or a shared secret is no valid point, or has small order")]
    InvalidPoint,
    /// The wallet's proof is not for this transaction, address and message.
    #[error("the wallet's proof is not for this transaction, address and message")]
    WrongSignature,
    /// The wallet's proof shows no payment to this address.
    #[error("the wallet's proof shows no payment to this address")]
    NothingPaid,
    /// An output has a wrong view tag, so the recipient's wallet will not find it.
    #[error("an output has a wrong view tag, so the recipient's wallet will not find it")]
    WrongViewTag,
    /// An output's amount is not the one that the transaction commits to.
    #[error("an output's amount is not the one that the transaction commits to")]
    WrongCommitment,
}
