//! A connection to a node.

pub mod calls;
mod sender;
mod state;

use super::signer::Signer;
use crate::Result;
use assay_sdk::Endpoint;
pub use assay_sdk::{ImportPlan, Receipt, TrieId, TrieStatus as Status, Wait};
pub use sender::{Outcome, Sender};
pub use state::{Job, State, TrieRecord};
use std::time::Duration;

/// See [`assay_sdk::Chain`].
pub struct Chain(assay_sdk::Chain);

impl Chain {
    /// See [`Endpoint::connect`].
    pub async fn connect(url: &str, wait: Wait, timeout: Duration) -> Result<Self> {
        Ok(Self(Endpoint::new(url)?.with_wait(wait).with_timeout(timeout).connect().await?))
    }

    /// See [`assay_sdk::Chain::latest`].
    pub async fn latest(&self) -> Result<State<'_>> {
        Ok(State { chain: &self.0, hash: self.0.latest_hash().await? })
    }

    /// See [`assay_sdk::Chain::at_number`].
    pub async fn at_number(&self, number: u64) -> Result<State<'_>> {
        Ok(State { chain: &self.0, hash: self.0.block_hash(number).await? })
    }

    /// See [`assay_sdk::Chain::at_hash`].
    pub async fn at_hash(&self, hash: [u8; 32]) -> Result<State<'_>> {
        Ok(State { chain: &self.0, hash: self.0.at_hash(hash.into()).await?.hash() })
    }

    /// See [`assay_sdk::Chain::sender`].
    pub async fn sender(&self, signer: Signer) -> Result<Sender<'_>> {
        Ok(Sender { chain: &self.0, inner: self.0.sender(signer.0).await? })
    }
}
