//! What can go wrong with a machine that hashes.

/// A fault of this machine. It says nothing about the proof at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Fault {
    /// An allocation failed.
    #[error("RandomX is out of memory: each key needs 256 MiB, and fast mode 2 GiB more")]
    OutOfMemory,
    /// The system does not let a program run code that it has written.
    #[error("this system forbids RandomX's JIT compiler")]
    JitForbidden,
    /// Too many threads are waiting to hash under keys that are not pinned.
    #[error("too many RandomX hashes are waiting for keys that are not active")]
    Busy,
    /// A known-answer test gave another hash.
    #[error("RandomX gives wrong hashes on this machine")]
    WrongAnswer,
    /// A cache of the reference library, which has only v1, was asked for another version.
    #[error("this RandomX cache was made for v1 alone")]
    WrongVersion,
}

impl From<assay_randomx_engine::Fault> for Fault {
    fn from(fault: assay_randomx_engine::Fault) -> Self {
        match fault {
            assay_randomx_engine::Fault::JitForbidden => Self::JitForbidden,
            _ => Self::OutOfMemory,
        }
    }
}
