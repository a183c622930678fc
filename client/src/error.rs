//! Failures, each with a code for programs and a message for people.

use crate::{chain::Receipt, memory::Memory};
use assay_equihash::zcash;
use std::fmt::{Debug, Display};

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The proof is invalid, or the chain refused the call.
    Refused,
    /// The input cannot be read, or breaks a stated limit.
    Usage,
    /// The node cannot be reached, or this machine has a fault.
    Local,
}

/// A failure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// A name that stays the same. A refusal has the pallet's name for it, on chain or off.
    pub code: String,
    /// The cause, and the cure where there is one.
    pub message: String,
    /// What the transaction cost, if it reached a block.
    pub receipt: Option<Receipt>,
}

impl Error {
    /// A failure of kind [`ErrorKind::Refused`].
    pub fn refused(code: &str, message: impl Display) -> Self {
        Self {
            kind: ErrorKind::Refused,
            code: code.into(),
            message: message.to_string(),
            receipt: None,
        }
    }

    /// A failure of kind [`ErrorKind::Usage`].
    pub fn usage(code: &str, message: impl Display) -> Self {
        Self { kind: ErrorKind::Usage, ..Self::refused(code, message) }
    }

    /// A failure of kind [`ErrorKind::Local`].
    pub fn local(code: &str, message: impl Display) -> Self {
        Self { kind: ErrorKind::Local, ..Self::refused(code, message) }
    }

    /// A proof whose file is not as it should be.
    pub(crate) fn malformed(cause: impl Display) -> Self {
        Self::refused("Malformed", format!("the proof is malformed: {cause}"))
    }

    /// A memory budget under the `least` that works.
    pub(crate) fn too_little_memory(least: Memory) -> Self {
        Self::usage("TooLittleMemory", format!("this needs at least {least} of memory"))
    }

    /// Says first where the failure happened.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Says afterwards what to do about it, or what else to know.
    pub fn advising(self, advice: impl Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    /// A failure whose code is the name of `reason`'s variant.
    fn named(kind: ErrorKind, reason: impl Debug + Display) -> Self {
        let debug = format!("{reason:?}");
        Self { kind, ..Self::refused(debug.split('(').next().unwrap_or_default(), reason) }
    }
}

impl From<assay_equihash::Error> for Error {
    fn from(reason: assay_equihash::Error) -> Self {
        use assay_equihash::Error::{InputTooLong, UnsupportedParams};
        let breaks_limit = matches!(reason, InputTooLong | UnsupportedParams);
        Self::named(if breaks_limit { ErrorKind::Usage } else { ErrorKind::Refused }, reason)
    }
}

impl From<zcash::Error> for Error {
    fn from(reason: zcash::Error) -> Self {
        match reason {
            zcash::Error::Solution(reason) => reason.into(),
            _ => Self::named(ErrorKind::Refused, reason),
        }
    }
}

impl From<zcash::VersionTooLow> for Error {
    fn from(reason: zcash::VersionTooLow) -> Self {
        Self::refused("VersionTooLow", reason)
    }
}

impl From<assay_hash_chain::Error> for Error {
    fn from(reason: assay_hash_chain::Error) -> Self {
        use assay_hash_chain::Error::{TooManyIterations, TooManySegments};
        let breaks_limit = matches!(reason, TooManyIterations | TooManySegments);
        Self::named(if breaks_limit { ErrorKind::Usage } else { ErrorKind::Refused }, reason)
    }
}

impl From<assay_randomx::Error> for Error {
    fn from(reason: assay_randomx::Error) -> Self {
        use assay_randomx::Error::{InvalidInputLength, InvalidKeyLength};
        let breaks_limit = matches!(reason, InvalidInputLength | InvalidKeyLength);
        Self::named(if breaks_limit { ErrorKind::Usage } else { ErrorKind::Refused }, reason)
    }
}

impl From<assay_randomx::engine::Fault> for Error {
    fn from(fault: assay_randomx::engine::Fault) -> Self {
        Self::named(ErrorKind::Local, fault)
    }
}

impl From<assay_sum_trie::Error> for Error {
    fn from(reason: assay_sum_trie::Error) -> Self {
        Self::named(ErrorKind::Refused, reason)
    }
}

impl From<assay_sum_trie::ProofError> for Error {
    fn from(reason: assay_sum_trie::ProofError) -> Self {
        Self::named(ErrorKind::Refused, reason)
    }
}

impl From<assay_solver::Error> for Error {
    fn from(reason: assay_solver::Error) -> Self {
        match reason {
            assay_solver::Error::TooLittleMemory { least } => {
                Self::too_little_memory(Memory::with_program(least))
            }
            _ => Self::named(ErrorKind::Local, reason),
        }
    }
}
