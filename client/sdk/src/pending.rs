//! Follows a transaction that the pool has taken.

use crate::{
    chain::{Chain, Wait},
    error::{Error, NodeError, Rejection, Result},
    outcome::transactions_in,
    rpc::from_rpc,
};
use std::time::Duration;
use subxt::{
    rpcs::{client::RpcSubscription, methods::legacy::TransactionStatus},
    utils::H256,
};

/// The time between looks at whether a fork has become the best chain.
const FORK_POLL_PAUSE: Duration = Duration::from_millis(250);

/// What a transaction was signed with.
#[derive(Clone, Copy)]
pub struct Signed {
    pub hash: H256,
    pub nonce: u64,
    pub runtime_version: u32,
    /// The number of the block that was final then. Only later ones can hold the transaction.
    pub finalized: u64,
}

pub struct Pending {
    pub signed: Signed,
    pub statuses: RpcSubscription<TransactionStatus<H256>>,
}

impl Pending {
    /// Waits for the block that holds it, and is as settled as `wait` asks.
    pub async fn block(mut self, chain: &Chain, wait: Wait) -> Result<H256> {
        use TransactionStatus::*;
        // The pool names a block on any fork, and does not say when that fork wins or loses.
        let mut candidates = Vec::new();
        loop {
            for &block in &candidates {
                if chain.is_on_best_chain(block).await? {
                    return Ok(block);
                }
            }
            let Ok(status) = tokio::time::timeout(FORK_POLL_PAUSE, self.statuses.next()).await
            else {
                continue;
            };
            let closed = || NodeError::Disconnected("the node closed it".into());
            match status.ok_or_else(closed)?.map_err(from_rpc)? {
                Finalized(block) => return Ok(block),
                InBlock(block) if wait == Wait::InBlock => candidates.push(block),
                Future | Ready | Broadcast(_) | InBlock(_) | Retracted(_) => {}
                Invalid => {
                    let cause = "the transaction became invalid before it reached a block";
                    return Err(Rejection::Invalid(cause.into()).into());
                }
                Usurped(_) => return Err(Rejection::NonceTaken.into()),
                Dropped => return Err(NodeError::PoolFull.into()),
                FinalityTimeout(_) => return Err(NodeError::FinalityTimeout.into()),
            }
        }
    }
}

impl Signed {
    /// The final block that holds it, if one does.
    pub async fn find_in_final_blocks(&self, chain: &Chain) -> Result<Option<H256>> {
        let last = chain.number_of(chain.finalized_hash().await?).await?;
        for number in self.finalized + 1..=last {
            let block = chain.block_hash(number).await?;
            if transactions_in(&chain.rpc, block).await?.contains(&self.hash) {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// Names the transaction in a failure that leaves its fate unknown.
    pub fn unconfirmed(&self, error: Error) -> Error {
        let cause = match error {
            Error::Node(cause) => cause,
            // That variant means that nothing was sent.
            Error::Incompatible { .. } => NodeError::UnexpectedAnswer(error.to_string()),
            other => return other,
        };
        Error::Unconfirmed { transaction: self.hash, cause }
    }
}
