//! What can go wrong between a program and a chain.

use crate::generated::{Balance, runtime};
use std::{fmt::Display, time::Duration};
use subxt::utils::H256;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// This is not a WebSocket URL. It is not repeated here, as it may hold a secret.
    #[error("the node's address must be a URL that starts with ws:// or wss://")]
    InvalidUrl,
    /// A URL's login would cross the network unencrypted.
    #[error("a login in the node's URL needs wss://, unless the node is on loopback")]
    LoginInClear,
    /// The secret cannot be read. It is not repeated here.
    #[error("the signer's secret is not a valid phrase or 0x seed")]
    InvalidSecret,
    /// The name is not that of a development account. It is not repeated here, as it may be a secret.
    #[error("expected a development account, such as //Alice")]
    NotDevelopmentAccount,
    /// A development account was to sign on a live chain.
    #[error("this is a live chain, and everyone knows a development account's key")]
    DevelopmentAccountOnLiveChain,
    /// This machine gave no random bytes for a new secret, for this reason.
    #[error("the system gives no random numbers: {0}")]
    NoRandomness(String),
    /// A change of validators was to be forced, and the node does not show a stall.
    #[error(
        "finality has not stalled: it is {lag} blocks behind, or the node is syncing or counts no votes"
    )]
    NotStalled {
        /// The blocks between the node's last final one and its best.
        lag: u64,
    },
    /// A change of validators was to be forced, and would bring the stalled voters again.
    #[error("that would hand finality to the stalled voters again, and delay a change that helps")]
    SameVoters,
    /// A text is no call of the chain's runtime, for this reason.
    #[error("{0}")]
    InvalidCall(String),
    /// A blob cannot be the chain's next runtime.
    #[error(transparent)]
    UnfitRuntime(#[from] crate::UnfitRuntime),
    /// The chain is shorter than this.
    #[error("the chain has no block {0} yet")]
    UnknownBlockNumber(u64),
    /// The node has no such block.
    #[error("the node knows no block of that hash")]
    UnknownBlockHash(H256),
    /// The chain's runtime lacks an item, or has it with other types than this library's.
    #[error("this chain's {item} is not what this client expects: {cause}")]
    Incompatible {
        /// The call, event, storage item, constant or runtime API.
        item: String,
        /// How it differs.
        cause: String,
    },
    /// The node failed.
    #[error(transparent)]
    Node(#[from] NodeError),
    /// The node failed once it had a transaction, which may take effect all the same.
    #[error(
        "{cause}; transaction {transaction:x} was sent, and may be in a block or yet be included"
    )]
    Unconfirmed {
        /// The transaction's hash.
        transaction: H256,
        /// How the node failed.
        cause: NodeError,
    },
    /// The pool turned a transaction away, at no cost.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// A call failed in its dispatch, or would have.
    #[error(transparent)]
    Refused(Box<Refusal>),
    /// A change cannot be made to the local copy of a trie.
    #[error(transparent)]
    Trie(#[from] assay_sum_trie::Error),
    /// The local store of a witnessed trie failed.
    #[error(transparent)]
    Store(#[from] assay_store::Error),
    /// The store follows another trie, or a trie of another chain.
    #[error("the store follows another trie, or another chain")]
    OtherStore,
    /// The node is still syncing, or its chain was started again.
    #[error("the node is at block {node}, and the store has seen block {store}")]
    NodeBehindStore {
        /// The number of the node's best block.
        node: u64,
        /// The number of the highest block that the store was held against.
        store: u64,
    },
    /// The store has had none of the roots that the node's blocks lead from.
    #[error("the node's blocks show no way from the store's root to the trie's")]
    OutOfStep,
    /// The work ended early, as a [`Stop`](crate::Stop) asked.
    #[error("stopped on request")]
    Stopped,
}

impl Error {
    /// Whether the node rejected an extrinsic that no block has room for.
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::Rejected(Rejection::Invalid(cause)) if cause.contains(crate::rpc::EXHAUSTS_RESOURCES))
    }

    /// The pallet's error, if this is the dispatch error of a pallet that Assay has.
    pub fn pallet_error(&self) -> Option<&runtime::Error> {
        match self {
            Self::Refused(refusal) => refusal.error.as_ref(),
            _ => None,
        }
    }

    /// How the node failed, if it did. A new connection may then succeed.
    pub fn node_error(&self) -> Option<&NodeError> {
        match self {
            Self::Node(cause) | Self::Unconfirmed { cause, .. } => Some(cause),
            _ => None,
        }
    }

    /// What the transaction cost, if it reached a block.
    pub fn receipt(&self) -> Option<TransactionReceipt> {
        match self {
            Self::Refused(refusal) => refusal.receipt,
            _ => None,
        }
    }

    pub(crate) fn incompatible(pallet: &str, name: &str, cause: impl Display) -> Self {
        Self::Incompatible { item: format!("{pallet}.{name}"), cause: cause.to_string() }
    }

    pub(crate) fn unexpected(cause: impl Display) -> Self {
        NodeError::UnexpectedAnswer(cause.to_string()).into()
    }
}

/// A failure of the node, or of the way to it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NodeError {
    /// No connection could be made.
    #[error("cannot reach a node at {url:?} ({cause})")]
    Unreachable {
        /// Its scheme, host and port. The rest of a URL may hold a password or a key.
        url: String,
        /// What the connection said.
        cause: String,
    },
    /// A connection ended, for this reason.
    #[error("the connection to the node failed ({0})")]
    Disconnected(String),
    /// It did not answer, or make the block, within this time.
    #[error("no result from the node within {0:?}")]
    Timeout(Duration),
    /// It gave up waiting for the transaction's block to be final.
    #[error("the block was not finalised")]
    FinalityTimeout,
    /// It has no room for another transaction.
    #[error("the node's pool is full")]
    PoolFull,
    /// It no longer has the state that was asked for.
    #[error("the node has pruned that block's state")]
    StatePruned,
    /// It answered with this error.
    #[error("the node answered: {0}")]
    Failed(String),
    /// Its answer makes no sense, for this reason.
    #[error("the node's answer is not what this client expects: {0}")]
    UnexpectedAnswer(String),
}

/// Why the pool will not take or keep a transaction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// Another transaction of the account has its nonce.
    #[error("another program is sending with this account, and its transactions keep coming first")]
    NonceTaken,
    /// The signer has too little.
    #[error("the signer cannot pay the transaction's fee")]
    CannotPayFee,
    /// Any other reason.
    #[error("{0}")]
    Invalid(String),
}

/// Why a call's dispatch failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// The pallet's error, if it is one that Assay's runtime has.
    pub error: Option<runtime::Error>,
    /// The pallet's name for it. The runtime's own errors, such as a bad origin, have none.
    pub name: Option<String>,
    /// The cause, in words.
    pub message: String,
    /// What the transaction cost. There is none if this library saw the failure coming, and sent nothing.
    pub receipt: Option<TransactionReceipt>,
}

impl Refusal {
    pub(crate) fn by_sum_trie(error: runtime::sum_trie::Error, message: impl Display) -> Self {
        Self::foreseen((&error).into(), runtime::Error::SumTrie(error), message)
    }

    pub(crate) fn by_snapshots(error: runtime::snapshots::Error, message: impl Display) -> Self {
        Self::foreseen((&error).into(), runtime::Error::Snapshots(error), message)
    }

    pub(crate) fn by_jobs(error: runtime::jobs::Error, message: impl Display) -> Self {
        Self::foreseen((&error).into(), runtime::Error::Jobs(error), message)
    }

    pub(crate) fn by_balances(error: runtime::balances::Error, message: impl Display) -> Self {
        Self::foreseen((&error).into(), runtime::Error::Balances(error), message)
    }

    fn foreseen(name: &str, error: runtime::Error, message: impl Display) -> Self {
        let message = message.to_string();
        Self { error: Some(error), name: Some(name.into()), message, receipt: None }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

/// What a transaction cost, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TransactionReceipt {
    /// The transaction's hash.
    pub transaction: H256,
    /// The block's number.
    pub block: u64,
    /// The fee, with any tip.
    pub fee: Balance,
    /// The weight charged, in picoseconds on the reference machine.
    pub ref_time: u64,
}
