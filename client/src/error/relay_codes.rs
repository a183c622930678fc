//! The kinds and codes of the relayer's errors.

use super::{Error, ErrorKind};
use assay_header_chain::{Confirmed, Unmet};

pub fn zcash_code(reason: assay_zcash::Error) -> &'static str {
    match reason {
        assay_zcash::Error::Chain(reason) => reason.into(),
        other => other.into(),
    }
}

pub fn monero_code(reason: assay_monero::Error) -> &'static str {
    use assay_monero::DecodeError::UnsupportedMoneroVersion;
    match reason {
        assay_monero::Error::Chain(reason) => reason.into(),
        assay_monero::Error::Blob(reason @ UnsupportedMoneroVersion) => reason.into(),
        assay_monero::Error::Blob(_) => "MalformedHeader",
        other => other.into(),
    }
}

fn of_unmet(unmet: Unmet, confirmed: &Confirmed<()>) -> Error {
    let failure = Error::named(ErrorKind::Refused, &unmet);
    let Confirmed { network, confirmations, .. } = confirmed;
    match unmet {
        Unmet::OtherNetwork => failure.advising(format!(
            "--network {} accepts that network's payments",
            network.escape_ascii()
        )),
        Unmet::NotFinal => failure.advising(format!(
            "give --wait-for, or accept the risk with --confirmations {confirmations}"
        )),
        Unmet::TooFewConfirmations { .. } => failure.advising("--wait-for waits for them"),
        Unmet::RelayBehind { .. } => failure,
    }
}

impl From<assay_relayer::Error> for Error {
    fn from(error: assay_relayer::Error) -> Self {
        use assay_relayer::Error::*;
        const GIVE_LOGIN: &str = "give it through --cookie FILE or ASSAY_SOURCE_LOGIN";
        match error {
            InvalidUrl => Self::usage("InvalidUrl", error),
            InvalidProxy(_) => Self::usage("InvalidProxy", error),
            InvalidLogin | UnreadableLogin(_) => Self::usage("InvalidLogin", error),
            LoginInClear => Self::usage("LoginInClear", error)
                .advising("use https:// or a tunnel to loopback, or give --allow-login-in-clear"),
            LoginRefused => Self::usage("LoginRefused", error).advising(GIVE_LOGIN),
            ClosedWithoutReply => Self::usage("LoginRefused", error).advising(
                "give --cookie the file that Zebra writes anew at each start, ~/.cache/zebra/.cookie",
            ),
            UntrustedCertificate(_) => Self::local("UntrustedCertificate", error).advising(
                "SSL_CERT_FILE can name one to trust, which must name the host; the one that \
                 monerod makes for itself does not, so give monerod --rpc-ssl-certificate",
            ),
            Denied { .. } => Self::local("SourceDenied", error),
            RateLimited(_) => {
                Self::local("RateLimited", error).advising("a longer --timeout waits longer")
            }
            SourceLags { .. } => Self::local("SourceLags", error),
            Unavailable(_) => Self::local("SourceUnreachable", error),
            Absent(_) => Self::usage("NotAtSource", error),
            UnknownNetwork(_) => Self::usage("UnknownNetwork", error),
            OtherNetwork { .. } | ForeignAddress { .. } => Self::usage("OtherNetwork", error),
            SourcesDisagree => Self::refused("SourcesDisagree", error),
            ShallowCheckpoint { .. } => {
                Self::refused("ShallowCheckpoint", error).advising("take a block at a lower --height")
            }
            NothingGained(_) => {
                Self::refused("NothingGained", error).advising("follow another source")
            }
            UnsupportedTransaction => Self::refused("UnsupportedTransaction", error),
            assay_relayer::Error::Unmet { unmet, confirmed } => of_unmet(unmet, &confirmed),
            NotMined => Self::refused("NotMined", error),
            NotStarted => {
                Self::refused("NotStarted", error).advising("`assay relay start` sets one")
            }
            Diverged(_) => Self::refused("ForkTooDeep", error)
                .advising("if the source is right, `assay relay start --replace` sets a new checkpoint"),
            FromLine { line, cause } => Self::from(*cause).about(format!("from line {line} on")),
            Metrics(_) => Self::local("LocalFault", error),
            Refused(reason) => Self::named(ErrorKind::Refused, &reason),
            Format(error) => error.into(),
            Chain(error) => error.into(),
            SourceChanged | UnexpectedAnswer(_) => Self::local("SourceError", error),
        }
    }
}
