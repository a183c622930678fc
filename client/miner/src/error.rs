//! Why mining cannot start or go on.

use crate::memory::Memory;
use std::{net::SocketAddr, sync::Arc};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The memory that was allowed is too little for the job's kind of work.
    #[error("this needs at least {least} of memory")]
    TooLittleMemory {
        /// The least that works, for the whole program.
        least: Memory,
    },
    /// The Equihash solver has failed.
    #[error(transparent)]
    Solver(Arc<assay_solver::Error>),
    /// The RandomX engine has failed.
    #[error(transparent)]
    Engine(#[from] assay_randomx::engine::Fault),
    /// RandomX cannot take the task's key or input.
    #[error(transparent)]
    RandomX(#[from] assay_randomx::Error),
    /// The account's nonces in the job have reached the largest, and they must rise.
    #[error("this account has used up its nonces in the job; mine with another account")]
    NoncesUsedUp,
    /// The longest batch that can be sent may cost more than it earns.
    #[error("a batch of {shares} can cost {fee} in fees, and earns {reward}")]
    Unprofitable {
        /// The batch's length.
        shares: usize,
        /// Its fee before any refund, as text for people.
        fee: String,
        /// Its reward, as text for people.
        reward: String,
    },
    /// Another program has sent shares for this account, which voids those with lower nonces.
    #[error(
        "another miner is using this account, and a batch that it overtakes pays its fee for nothing; \
         give each miner an account of its own, or let them be rigs of one server"
    )]
    Overtaken,
    /// A server cannot have its address.
    #[error("cannot listen on {address} ({cause})")]
    CannotListen {
        /// The address.
        address: SocketAddr,
        /// What the system said.
        cause: String,
    },
    /// A rig cannot reach its server, or has lost it, for this reason.
    #[error("the server cannot be reached ({0})")]
    PoolUnreachable(String),
    /// A rig's server is not one of Assay's.
    #[error(transparent)]
    OtherPool(#[from] assay_stratum::Malformed),
    /// A thread has died.
    #[error("a mining thread has panicked")]
    ThreadPanicked,
    /// The node or the chain has failed.
    #[error(transparent)]
    Chain(#[from] assay_sdk::Error),
}

impl From<assay_solver::Error> for Error {
    fn from(error: assay_solver::Error) -> Self {
        match error {
            assay_solver::Error::TooLittleMemory { least } => {
                Self::TooLittleMemory { least: Memory::with_program(least) }
            }
            other => Self::Solver(Arc::new(other)),
        }
    }
}
