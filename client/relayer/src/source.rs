//! What a relayer asks of another chain's node.

use crate::{
    daemon::Daemon,
    error::{Error, Result},
};
use assay_formats::header_file::RawHeader;
use assay_header_chain::{Hash, Height, Status};
use assay_sdk::{State, relays::Relay};
use std::ops::RangeInclusive;

/// A node of the chain that a relay follows. Heights are those of its best chain.
#[allow(async_fn_in_trait, reason = "the two implementations' futures are Send")]
pub trait Source {
    /// The relay that it feeds.
    type Relay: Relay;

    /// The node behind `daemon`.
    fn new(daemon: Daemon) -> Self;

    /// The name of its network.
    async fn network(&self) -> Result<String>;

    /// The height of its tip.
    async fn height(&self) -> Result<Height>;

    /// The hash of the block at `height`.
    async fn hash_at(&self, height: Height) -> Result<Hash>;

    /// The headers at `heights`, each the parent of the next. It may give only the first of them.
    async fn headers(&self, heights: RangeInclusive<Height>) -> Result<Vec<RawHeader>>;

    /// A checkpoint at `height`, with no more history than that needs. Except on `regtest`, the block must be
    /// [`CHECKPOINT_DEPTH`](crate::CHECKPOINT_DEPTH) blocks deep.
    async fn checkpoint(&self, height: Height) -> Result<<Self::Relay as Relay>::Checkpoint>;

    /// The proof of a transaction, which has been checked against its block's header.
    async fn prove(&self, txid: Hash) -> Result<<Self::Relay as Relay>::Proof>;

    /// A checkpoint at `height` that `other` has too.
    async fn agreed_checkpoint(
        &self,
        other: &Self,
        height: Height,
    ) -> Result<<Self::Relay as Relay>::Checkpoint> {
        let (own, others) = tokio::try_join!(self.checkpoint(height), other.checkpoint(height))?;
        if own == others { Ok(own) } else { Err(Error::SourcesDisagree) }
    }
}

/// Where a relay stands, which must have a checkpoint.
pub async fn status_of<R: Relay>(state: &State) -> Result<Status> {
    R::status(state).await?.ok_or(Error::NotStarted)
}

/// The name of the network that a relay follows, as text.
pub fn network_of(status: &Status) -> String {
    status.network.escape_ascii().to_string()
}
