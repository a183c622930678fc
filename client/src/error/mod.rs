//! Failures as the command reports them: a code for programs, and a message for people.

mod codes;
mod format_codes;
mod relay_codes;
mod snapshot_codes;
mod store_codes;
#[cfg(test)]
mod table_tests;

use assay_sdk::TransactionReceipt;
use std::fmt::Display;

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The proof is invalid, or the chain rejected the call.
    Refused,
    /// The input cannot be read, or breaks a stated limit.
    Usage,
    /// The node cannot be reached, or this machine has a fault.
    Local,
}

/// A failure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// A name that stays the same. A rejection has the pallet's name for it, on chain or off.
    pub code: String,
    /// The cause, and the cure where there is one.
    pub message: String,
    /// What the transaction cost, if it reached a block.
    pub receipt: Option<Box<TransactionReceipt>>,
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

    /// Tells of a transaction that had succeeded before this failure, and so must not be sent again.
    pub fn after(self, receipt: TransactionReceipt) -> Self {
        Self {
            receipt: Some(Box::new(receipt)),
            ..self.advising("the transaction itself has succeeded")
        }
    }

    /// Says first which argument, line or item it is about.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// Says afterwards what to do about it, or what else to know.
    pub fn advising(self, advice: impl Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }
}
