//! What can go wrong between a source and a relay.

use crate::{checkpoint::CHECKPOINT_DEPTH, login::MAX_LOGIN_LEN};
use assay_header_chain::{Confirmed, Height, Unmet};
use std::{fmt::Display, net::SocketAddr};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message never holds a source's URL or login, and is safe to show on a terminal.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The source's URL cannot be used. It is not repeated here, as it may hold a password.
    #[error("a source's URL starts with http:// or https://, and holds no login")]
    InvalidUrl,
    /// This environment variable names no usable proxy. Its value is not repeated here.
    #[error("{0} is not the URL of an HTTP or SOCKS proxy")]
    InvalidProxy(&'static str),
    /// The login has no colon, or is far too long. It is not repeated here.
    #[error("a login is USER:PASSWORD, in at most {MAX_LOGIN_LEN} bytes")]
    InvalidLogin,
    /// The file with the login cannot be read. A node removes its cookie when it stops.
    ///
    /// The file is not named, since its name may be a mistyped login.
    #[error("cannot read the login's file: {0}")]
    UnreadableLogin(assay_formats::Error),
    /// The password would have gone to another host by Basic, without TLS.
    #[error("the password would go to another host in clear, so it was not sent")]
    LoginInClear,
    /// The source wants a login, or another.
    #[error("the source refused the login, or wants one")]
    LoginRefused,
    /// A Zcash source takes each connection and closes it.
    #[error(
        "the source closes the connection without a reply, as Zebra does if the login is wrong or missing"
    )]
    ClosedWithoutReply,
    /// TLS does not trust the source's certificate, for this reason.
    #[error("the source's certificate is not trusted ({0})")]
    UntrustedCertificate(String),
    /// The source answers with an HTTP status that asking again will not change.
    #[error("the source turned the request away with HTTP {status} ({message})")]
    Denied {
        /// The status, such as 403.
        status: u16,
        /// What the source said with it.
        message: String,
    },
    /// The source's rate limit did not lift within the time limit.
    #[error("the source limits the rate of requests ({0})")]
    RateLimited(String),
    /// The source cannot be reached, is busy, or has sent only part of a reply.
    #[error("the source is not answering ({0})")]
    Unavailable(String),
    /// The source has no such block or transaction.
    #[error("the source does not have it ({0})")]
    Absent(String),
    /// The source's best chain changed between two requests.
    #[error("the source's chain changed while it was read")]
    SourceChanged,
    /// The source's answer is an error, or makes no sense.
    #[error("the source's answer cannot be used: {0}")]
    UnexpectedAnswer(String),
    /// The source is on a network whose rules are not known here.
    #[error("the source is on the unknown network \"{0}\"")]
    UnknownNetwork(String),
    /// The source is on another network than the relay.
    #[error("the source is on \"{source_network}\", and the relay follows \"{relay_network}\"")]
    OtherNetwork {
        /// The source's.
        source_network: String,
        /// The relay's.
        relay_network: String,
    },
    /// Two sources give different checkpoints.
    #[error("the two sources give different checkpoints")]
    SourcesDisagree,
    /// The block could still be replaced, and a checkpoint is final at once.
    #[error("a checkpoint must be {CHECKPOINT_DEPTH} blocks deep, and block {height} is {depth}")]
    ShallowCheckpoint {
        /// The block's height.
        height: Height,
        /// Its confirmations at the source. For a file, they are estimated from the block's age.
        depth: u32,
    },
    /// The source is far below the relay, so it cannot show that the relay is up to date.
    #[error("the source lags at {source_height}, and the relay is at {relay_height}")]
    SourceLags {
        /// The height of the source's tip.
        source_height: Height,
        /// The height of the relay's tip.
        relay_height: Height,
    },
    /// This many batches were paid for, and the relay's tip stayed where it was.
    #[error("{0} paid batches of the source's headers have not moved the relay's tip")]
    NothingGained(u32),
    /// The Monero transaction is from before RingCT.
    #[error("the transaction is of version 1, and only one of version 2 can be proved")]
    UnsupportedTransaction,
    /// The transaction is in no block of the source's best chain.
    #[error("the transaction is not in a block of the source's best chain yet")]
    NotMined,
    /// An address is of another network than the source.
    #[error("the address is of {address_network}, and the source is on \"{source_network}\"")]
    ForeignAddress {
        /// The address's.
        address_network: &'static str,
        /// The source's.
        source_network: String,
    },
    /// The relay has the transaction, but not as it was required to.
    #[error("{unmet}")]
    Unmet {
        /// The first requirement that it misses.
        unmet: Unmet,
        /// The relay's answer.
        confirmed: Confirmed<()>,
    },
    /// The relay has no checkpoint.
    #[error("the relay has no checkpoint yet")]
    NotStarted,
    /// The source has another block at the relay's final height.
    #[error("the source's chain lacks the relay's final block, at height {0}")]
    Diverged(Height),
    /// The headers from this line of a file on were rejected.
    #[error("from line {line} on: {cause}")]
    FromLine {
        /// The line, counted from 1.
        line: u64,
        /// Why.
        cause: Box<Error>,
    },
    /// Metrics cannot be served at this address.
    #[error("cannot serve metrics at {0}")]
    Metrics(SocketAddr),
    /// The relay would reject it.
    #[error(transparent)]
    Refused(#[from] assay_header_chain::Error),
    /// A header or a transaction cannot be read.
    #[error(transparent)]
    Format(#[from] assay_formats::Error),
    /// The chain that has the relay failed, or rejected a call.
    #[error(transparent)]
    Chain(#[from] assay_sdk::Error),
}

impl Error {
    pub(crate) fn not_in_block() -> Self {
        Self::unexpected("the transaction is not in the block that it names")
    }

    pub(crate) fn unexpected(cause: impl Display) -> Self {
        Self::UnexpectedAnswer(cause.to_string())
    }

    pub(crate) fn unavailable(cause: impl Display) -> Self {
        Self::Unavailable(cause.to_string())
    }
}

impl From<assay_zcash::Error> for Error {
    fn from(error: assay_zcash::Error) -> Self {
        Self::Format(error.into())
    }
}

impl From<assay_monero::Error> for Error {
    fn from(error: assay_monero::Error) -> Self {
        Self::Format(error.into())
    }
}
