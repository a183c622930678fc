//! What can go wrong between a source and a relay.

use assay_header_chain::Height;
use std::{fmt::Display, net::SocketAddr, path::PathBuf};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source's URL cannot be used. It is not repeated here, as it may hold a password.
    #[error("a source's URL starts with http:// or https://, and holds no login")]
    InvalidUrl,
    /// The login has no colon. It is not repeated here.
    #[error("a login is USER:PASSWORD")]
    InvalidLogin,
    /// The file with the login cannot be read. A node removes its cookie when it stops.
    #[error("cannot read the login in {path:?}: {cause}")]
    UnreadableLogin {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: assay_formats::Error,
    },
    /// The source wants a login, or another.
    #[error("the source refused the login, or wants one")]
    LoginRefused,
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
    #[error("the source is on the unknown network {0:?}")]
    UnknownNetwork(String),
    /// The source is on another network than the relay.
    #[error("the source is on {source_network:?}, and the relay follows {relay_network:?}")]
    OtherNetwork {
        /// The source's.
        source_network: String,
        /// The relay's.
        relay_network: String,
    },
    /// Two sources give different checkpoints.
    #[error("the two sources give different checkpoints")]
    SourcesDisagree,
    /// The transaction is in no block of the source's best chain.
    #[error("the transaction is not in a block of the source's best chain yet")]
    NotMined,
    /// The relay has no checkpoint.
    #[error("the relay has no checkpoint yet")]
    NotStarted,
    /// The source has another block at the relay's final height.
    #[error("the source's chain lacks the relay's final block, at height {0}")]
    Diverged(Height),
    /// The headers from this line of a file on were refused.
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
    /// The relay would refuse it.
    #[error(transparent)]
    Refused(#[from] assay_header_chain::Error),
    /// A header or a transaction cannot be read.
    #[error(transparent)]
    Format(#[from] assay_formats::Error),
    /// The chain that has the relay failed, or refused a call.
    #[error(transparent)]
    Chain(#[from] assay_sdk::Error),
}

impl Error {
    pub(crate) fn unexpected(cause: impl Display) -> Self {
        Self::UnexpectedAnswer(quoted(cause))
    }

    pub(crate) fn unavailable(cause: impl Display) -> Self {
        Self::Unavailable(quoted(cause))
    }

    pub(crate) fn absent(cause: impl Display) -> Self {
        Self::Absent(quoted(cause))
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

/// A source's words, short and safe to show on a terminal.
fn quoted(words: impl Display) -> String {
    const MAX_LEN: usize = 200;
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    words.to_string().chars().take(MAX_LEN).map(printable).collect()
}
