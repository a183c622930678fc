//! Signs transactions, sends them, and follows them into blocks.

use crate::{
    chain::{Chain, Wait},
    error::{Error, NodeError, Rejection, Result},
    generated::{AccountId, Balance, Weight, runtime},
    outcome::{BlockOutcomes, Outcome, hash_of},
    rpc::{Bytes, from_rpc},
    signer::Signer,
    stop::Stop,
};
use serde_json::json;
use std::{collections::VecDeque, time::Duration};
use subxt::{
    config::DefaultExtrinsicParamsBuilder,
    rpcs::{client::RpcSubscription, methods::legacy::TransactionStatus},
    transactions::Payload,
    utils::{H256, UncheckedExtrinsic},
};

/// The blocks for which a transaction stays valid.
const LIFETIME: u64 = 1024;
/// The blocks by which a node's pool may be behind its last final block.
const POOL_LAG: u64 = 64;
const SEND_ATTEMPTS: usize = 8;
const POOL_FULL_PAUSE: Duration = Duration::from_secs(6);
const NONCE_POLL_PAUSE: Duration = Duration::from_millis(200);
/// More waiting transactions than fill a block. A node's default pool holds 20 MiB, and that counts
/// those in blocks that are not yet final.
const MAX_PENDING: usize = 128;
const MAX_PENDING_BYTES: usize = 6 << 20;

/// Sends one account's transactions.
pub struct Sender {
    pub(crate) chain: Chain,
    signer: Signer,
    /// The node's own count can lag behind what it has just been sent.
    next_nonce: u64,
    /// Many transactions share a block, which is fetched once.
    last_block: Option<BlockOutcomes>,
}

/// The most that a call would cost now, and what it takes of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// The fee, before any refund.
    pub fee: Balance,
    /// The weight, before any refund.
    pub weight: Weight,
    /// The bytes of the signed transaction.
    pub len: usize,
}

struct Pending {
    hash: H256,
    len: usize,
    statuses: RpcSubscription<TransactionStatus<H256>>,
}

impl Chain {
    /// Prepares to send as `signer`. A development account is refused on a live chain.
    pub async fn sender(&self, signer: Signer) -> Result<Sender> {
        if signer.is_development && self.is_live().await? {
            return Err(Error::DevelopmentAccountOnLiveChain);
        }
        Ok(Sender { chain: self.clone(), signer, next_nonce: 0, last_block: None })
    }
}

impl Sender {
    /// The account that signs.
    pub fn account(&self) -> AccountId {
        self.signer.account()
    }

    /// The chain that it sends to.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// Sends `call`, and waits for its block. It tries again after a taken nonce or a full pool.
    pub async fn submit(&mut self, call: &impl Payload) -> Result<Outcome> {
        let pending = self.send(call).await?;
        self.finish(pending).await
    }

    /// Sends `calls` in order, enough at a time to keep blocks full, and ends at the first that fails.
    ///
    /// After `stop` it sends no more, and waits for those that it has sent.
    pub async fn submit_all<'a, Call: Payload + 'a>(
        &mut self,
        calls: impl IntoIterator<Item = &'a Call>,
        stop: &Stop,
        mut on_outcome: impl FnMut(Outcome) -> Result<()>,
    ) -> Result<()> {
        let mut calls = calls.into_iter().peekable();
        let mut window = VecDeque::<Pending>::new();
        loop {
            let bytes: usize = window.iter().map(|pending| pending.len).sum();
            let has_room = window.len() < MAX_PENDING && bytes < MAX_PENDING_BYTES;
            if let Some(call) = calls.next_if(|_| has_room && !stop.is_requested()) {
                window.push_back(self.send(call).await?);
            } else if let Some(oldest) = window.pop_front() {
                on_outcome(self.finish(oldest).await?)?;
            } else if calls.peek().is_some() {
                return Err(Error::Stopped);
            } else {
                return Ok(());
            }
        }
    }

    /// Waits until nothing that this account sent before is still in the pool.
    pub async fn wait_for_pending(&self) -> Result<()> {
        // The node reads its state and then its pool, and so misses a transaction that moves meanwhile.
        let (mut included, sent) = loop {
            let included = self.nonce_on_chain().await?;
            let sent = self.nonce_after_pool().await?;
            if self.nonce_on_chain().await? == included {
                break (included, sent);
            }
        };
        while included < sent {
            // The time limit is on each step forward, since there may be several blocks to go.
            included = self.chain.rpc.in_time(self.next_nonce_on_chain(included)).await??;
        }
        Ok(())
    }

    /// Prices `call`, without sending it.
    pub async fn quote(&self, call: &impl Payload) -> Result<Quote> {
        // The node sees this signature, so it gets a nonce under which it can never be included.
        let transaction = self.sign(call, u32::MAX.into()).await?;
        let len = transaction.len();
        let transaction = UncheckedExtrinsic::new(transaction);
        let query = runtime::runtime_apis().transaction_payment_api();
        // The hash of an extrinsic's type covers every pallet, and this one is signed for the chain already.
        let query = query.query_info(transaction, len as u32).unvalidated();
        let info = self.chain.latest().await?.call_api(query).await?;
        Ok(Quote { fee: info.partial_fee, weight: info.weight, len })
    }

    async fn nonce_on_chain(&self) -> Result<u64> {
        let query = runtime::runtime_apis().account_nonce_api().account_nonce(self.account());
        let nonce = self.chain.latest().await?.call_api(query).await?;
        Ok(nonce.into())
    }

    async fn next_nonce_on_chain(&self, last_seen: u64) -> Result<u64> {
        loop {
            tokio::time::sleep(NONCE_POLL_PAUSE).await;
            let nonce = self.nonce_on_chain().await?;
            if nonce != last_seen {
                return Ok(nonce);
            }
        }
    }

    async fn nonce_after_pool(&self) -> Result<u64> {
        self.chain.rpc.request("system_accountNextIndex", &[json!(self.account())]).await
    }

    async fn sign(&self, call: &impl Payload, nonce: u64) -> Result<Vec<u8>> {
        // A transaction's life is counted from a final block, so that no fork can cut it short.
        let finalized = self.chain.at_hash(self.chain.finalized_hash().await?).await?;
        let birth = finalized.number().saturating_sub(POOL_LAG);
        let birth_hash = self.chain.block_hash(birth).await?;
        let params = DefaultExtrinsicParamsBuilder::new()
            .nonce(nonce)
            .mortal_from_unchecked(LIFETIME, birth, birth_hash)
            .build();

        let signable = finalized.block.tx().create_v4_signable_offline(call, params);
        let signed = signable.and_then(|mut signable| signable.sign(&self.signer.keypair));
        let incompatible = |error| Error::incompatible(call.pallet_name(), call.call_name(), error);
        Ok(signed.map_err(incompatible)?.into_encoded())
    }

    async fn send(&mut self, call: &impl Payload) -> Result<Pending> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let nonce = self.nonce_after_pool().await?.max(self.next_nonce);
            let transaction = self.sign(call, nonce).await?;
            let hash = hash_of(&transaction);
            let len = transaction.len();
            let params = [json!(Bytes(transaction))];
            let watch = self.chain.rpc.subscribe(
                "author_submitAndWatchExtrinsic",
                &params,
                "author_unwatchExtrinsic",
            );
            let may_retry = attempts < SEND_ATTEMPTS;
            match watch.await {
                Ok(statuses) => {
                    self.next_nonce = nonce + 1;
                    return Ok(Pending { hash, len, statuses });
                }
                // Another program is signing with this account too.
                Err(Error::Rejected(Rejection::NonceTaken(_))) if may_retry => {
                    self.next_nonce = nonce + 1;
                }
                // Room comes as blocks are finalised.
                Err(Error::Node(NodeError::PoolFull)) if may_retry => {
                    tokio::time::sleep(POOL_FULL_PAUSE).await;
                }
                Err(error) => return Err(unconfirmed(error, hash)),
            }
        }
    }

    async fn finish(&mut self, pending: Pending) -> Result<Outcome> {
        let hash = pending.hash;
        let outcome = self.outcome_of(pending).await;
        if outcome.as_ref().is_err_and(|error| error.receipt().is_none()) {
            // Its nonce may be unused, and then any transaction with a later one would wait for ever.
            self.next_nonce = 0;
        }
        outcome.map_err(|error| match error {
            // That variant means that nothing was sent.
            Error::Incompatible { .. } => unconfirmed(Error::unexpected(error), hash),
            other => unconfirmed(other, hash),
        })
    }

    async fn outcome_of(&mut self, pending: Pending) -> Result<Outcome> {
        let block = self.chain.rpc.in_time(block_of(pending.statuses, self.chain.wait)).await??;
        let outcomes = match self.last_block.take() {
            Some(outcomes) if outcomes.block_hash() == block => outcomes,
            _ => BlockOutcomes::fetch(self.chain.at_hash(block).await?).await?,
        };
        self.last_block.insert(outcomes).of(pending.hash)
    }
}

async fn block_of(
    mut statuses: RpcSubscription<TransactionStatus<H256>>,
    wait: Wait,
) -> Result<H256> {
    use TransactionStatus::*;
    while let Some(status) = statuses.next().await {
        let error: Error = match status.map_err(from_rpc)? {
            InBlock(block) if wait == Wait::InBlock => return Ok(block),
            Finalized(block) => return Ok(block),
            Future | Ready | Broadcast(_) | InBlock(_) | Retracted(_) => continue,
            Invalid => {
                let cause = "the transaction became invalid before it reached a block";
                Rejection::Invalid(cause.into()).into()
            }
            Usurped(_) => {
                let cause = "another transaction of this account took its place";
                Rejection::NonceTaken(cause.into()).into()
            }
            Dropped => NodeError::PoolFull.into(),
            FinalityTimeout(_) => NodeError::FinalityTimeout.into(),
        };
        return Err(error);
    }
    Err(NodeError::Disconnected("the node closed it".into()).into())
}

fn unconfirmed(error: Error, transaction: H256) -> Error {
    match error {
        Error::Node(cause) => Error::Unconfirmed { transaction, cause },
        other => other,
    }
}
