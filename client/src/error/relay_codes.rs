//! The kinds and codes of the relayer's errors.

use super::{Error, ErrorKind};

pub fn zcash_code(reason: assay_zcash::Error) -> &'static str {
    match reason {
        assay_zcash::Error::Chain(reason) => reason.into(),
        other => other.into(),
    }
}

pub fn monero_code(reason: assay_monero::Error) -> &'static str {
    use assay_randomx::Error::UnsupportedMoneroVersion;
    match reason {
        assay_monero::Error::Chain(reason) => reason.into(),
        assay_monero::Error::Blob(reason @ UnsupportedMoneroVersion) => reason.into(),
        assay_monero::Error::Blob(_) => "MalformedHeader",
        other => other.into(),
    }
}

impl From<assay_relayer::Error> for Error {
    fn from(error: assay_relayer::Error) -> Self {
        use assay_relayer::Error::*;
        const GIVE_LOGIN: &str = "give it through --cookie FILE or ASSAY_SOURCE_LOGIN";
        match error {
            InvalidUrl => Self::usage("InvalidUrl", error),
            InvalidLogin | UnreadableLogin { .. } => Self::usage("InvalidLogin", error),
            LoginRefused => Self::usage("LoginRefused", error).advising(GIVE_LOGIN),
            Unavailable(_) => Self::local("SourceUnreachable", error),
            Absent(_) => Self::usage("NotAtSource", error),
            UnknownNetwork(_) => Self::usage("UnknownNetwork", error),
            OtherNetwork { .. } => Self::usage("OtherNetwork", error),
            SourcesDisagree => Self::refused("SourcesDisagree", error),
            NotMined => Self::refused("NotMined", error),
            NotStarted => {
                Self::refused("NotStarted", error).advising("`assay relay start` sets one")
            }
            Diverged(_) => Self::refused("ForkTooDeep", error)
                .advising("if the source is right, `assay relay start` replaces the checkpoint"),
            FromLine { line, cause } => {
                let cause = Self::from(*cause);
                Self { message: format!("from line {line} on: {}", cause.message), ..cause }
            }
            Metrics(_) => Self::local("LocalFault", error),
            Refused(reason) => Self::named(ErrorKind::Refused, &reason),
            Format(error) => error.into(),
            Chain(error) => error.into(),
            _ => Self::local("SourceError", error),
        }
    }
}
