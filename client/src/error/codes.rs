//! Each library error's kind and code, and any advice that names a flag or a command.

use super::{Error, ErrorKind, relay_codes::zcash_code};
use assay_sdk::{NodeError, Rejection};
use std::fmt::Display;

impl Error {
    /// A failure whose code is the name of `reason`'s variant, which the pallets have for it too.
    pub(super) fn named<Reason: Display>(kind: ErrorKind, reason: &Reason) -> Self
    where
        for<'a> &'static str: From<&'a Reason>,
    {
        Self { kind, ..Self::refused(reason.into(), reason) }
    }

    /// The failure of an import. Once it has begun to send, it can be carried on.
    pub fn of_import(error: assay_sdk::Error) -> Self {
        let was_refused_up_front = error.pallet_error().is_some() && error.receipt().is_none();
        let failure = Self::from(error);
        if was_refused_up_front {
            failure
        } else {
            failure.advising("run the import again to carry on")
        }
    }
}

/// Input past a stated limit is wrong usage, and not a false proof.
fn kind_of_refusal(breaks_limit: bool) -> ErrorKind {
    if breaks_limit { ErrorKind::Usage } else { ErrorKind::Refused }
}

impl From<assay_equihash::Error> for Error {
    fn from(reason: assay_equihash::Error) -> Self {
        use assay_equihash::Error::{InputTooLong, UnsupportedParams};
        Self::named(kind_of_refusal(matches!(reason, InputTooLong | UnsupportedParams)), &reason)
    }
}

impl From<assay_zcash::Error> for Error {
    fn from(reason: assay_zcash::Error) -> Self {
        match reason {
            assay_zcash::Error::Solution(reason) => reason.into(),
            _ => Self::refused(zcash_code(reason), reason),
        }
    }
}

impl From<assay_monero::DecodeError> for Error {
    fn from(reason: assay_monero::DecodeError) -> Self {
        Self::named(ErrorKind::Refused, &reason)
    }
}

impl From<assay_hash_chain::Error> for Error {
    fn from(reason: assay_hash_chain::Error) -> Self {
        use assay_hash_chain::Error::{TooManyIterations, TooManySegments};
        Self::named(kind_of_refusal(matches!(reason, TooManyIterations | TooManySegments)), &reason)
    }
}

impl From<assay_randomx::Error> for Error {
    fn from(reason: assay_randomx::Error) -> Self {
        use assay_randomx::Error::{InvalidInputLength, InvalidKeyLength};
        Self::named(
            kind_of_refusal(matches!(reason, InvalidInputLength | InvalidKeyLength)),
            &reason,
        )
    }
}

impl From<assay_randomx::engine::Fault> for Error {
    fn from(fault: assay_randomx::engine::Fault) -> Self {
        Self::named(ErrorKind::Local, &fault)
    }
}

impl From<assay_sum_trie::Error> for Error {
    fn from(reason: assay_sum_trie::Error) -> Self {
        Self::named(ErrorKind::Refused, &reason)
    }
}

impl From<assay_solver::Error> for Error {
    fn from(reason: assay_solver::Error) -> Self {
        assay_miner::Error::from(reason).into()
    }
}

impl From<assay_miner::Error> for Error {
    fn from(error: assay_miner::Error) -> Self {
        use assay_miner::Error::*;
        const AT_A_LOSS: &str = "`assay job mine --at-a-loss` mines all the same";
        match error {
            TooLittleMemory { .. } => Self::usage("TooLittleMemory", error),
            NoncesUsedUp => Self::refused("NoncesUsedUp", error),
            Unprofitable { .. } => Self::refused("Unprofitable", error).advising(AT_A_LOSS),
            Overtaken => Self::refused("Overtaken", error).advising(AT_A_LOSS),
            Solver(reason) => Self::named(ErrorKind::Local, &*reason),
            Engine(fault) => fault.into(),
            RandomX(reason) => reason.into(),
            Chain(error) => error.into(),
            PoolUnreachable(_) => {
                Self::local("PoolUnreachable", error).advising("`assay job serve` starts one")
            }
            OtherPool(_) => Self::local("OtherPool", error),
            ThreadPanicked | CannotListen { .. } => Self::local("LocalFault", error),
        }
    }
}

impl From<assay_sdk::Refusal> for Error {
    fn from(refusal: assay_sdk::Refusal) -> Self {
        let code = refusal.name.as_deref().unwrap_or("CallFailed");
        Self { receipt: refusal.receipt.map(Box::new), ..Self::refused(code, &refusal) }
    }
}

impl From<assay_sdk::Error> for Error {
    fn from(error: assay_sdk::Error) -> Self {
        use assay_sdk::Error::*;
        const REAL_SECRET: &str = "give a real secret through --signer-file or ASSAY_SIGNER";
        match error {
            InvalidUrl | LoginInClear => Self::usage("InvalidUrl", error),
            InvalidSecret => Self::usage("InvalidSigner", error),
            NotDevelopmentAccount => {
                Self::usage("InvalidSigner", "--signer takes a development account such as //Alice")
                    .advising(REAL_SECRET)
            }
            DevelopmentAccountOnLiveChain => {
                Self::usage("InvalidSigner", error).advising(REAL_SECRET)
            }
            UnfitRuntime(reason) => {
                let is_unreadable = matches!(reason, assay_sdk::UnfitRuntime::InvalidBlob(_));
                Self::named(kind_of_refusal(is_unreadable), &reason)
            }
            InvalidCall(_) => Self::usage("InvalidCall", error),
            UnknownBlockNumber(_) | UnknownBlockHash(_) => Self::usage("UnknownBlock", error),
            Node(ref cause) | Unconfirmed { ref cause, .. } => of_node(cause, &error),
            NoRandomness(_) => Self::local("LocalFault", error),
            NotStalled { .. } => Self::refused("NotStalled", error)
                .advising("while blocks are finalised, use `assay validator add` and `remove`"),
            SameVoters => Self::refused("SameVoters", error)
                .advising("name the lost validators with --remove, or new ones with --add"),
            Rejected(Rejection::NonceTaken) => Self::refused("NonceTaken", error),
            Rejected(Rejection::CannotPayFee) => Self::refused("CannotPayFee", error)
                .advising("another account can fund it with `assay account transfer`"),
            Rejected(_) => Self::refused("InvalidTransaction", error),
            Refused(refusal) => (*refusal).into(),
            Trie(reason) => reason.into(),
            Store(error) => error.into(),
            OtherStore => Self::usage("OtherStore", error),
            NodeBehindStore { .. } => Self::local("OutOfStep", error).advising(
                "wait for the node to catch up; a chain that was started again needs a new store",
            ),
            OutOfStep => Self::local("OutOfStep", error).advising(
                "make a new store with `assay trie sync` from a node that has all blocks, \
                 or with `assay trie build FILE --store PATH` from the file that the trie holds",
            ),
            Stopped => Self::local("Interrupted", error),
            Incompatible { .. } => Self::local("NodeError", error),
        }
    }
}

fn of_node(cause: &NodeError, message: impl Display) -> Error {
    match cause {
        NodeError::Unreachable { .. } => {
            Error::local("NodeUnreachable", message).advising("start one with `assay-node --dev`")
        }
        NodeError::Disconnected(_) => Error::local("NodeUnreachable", message),
        NodeError::Timeout(_) | NodeError::FinalityTimeout => Error::local("Timeout", message),
        NodeError::PoolFull => Error::local("PoolFull", message),
        NodeError::StatePruned => Error::local("StatePruned", message)
            .advising("ask one that runs with --state-pruning archive"),
        NodeError::Failed(_) | NodeError::UnexpectedAnswer(_) => Error::local("NodeError", message),
    }
}
