//! Signs transactions, sends them, and follows them into blocks.

use super::{
    Chain, Outcome, Wait,
    calls::{Call, Weight},
    outcome::BlockOutcomes,
    rpc::{Bytes, explain, unexpected},
};
use crate::{Error, ErrorKind, Result, signer::Signer};
use serde_json::{Value, json};
use std::{collections::VecDeque, time::Duration};
use subxt::{
    config::DefaultExtrinsicParamsBuilder,
    rpcs::{client::RpcSubscription, methods::legacy::TransactionStatus},
    utils::{AccountId32, H256},
};

/// The blocks for which a transaction stays valid.
const LIFETIME: u64 = 1024;
const POOL_LAG: u64 = 64;
const POOL_FULL_PAUSE: Duration = Duration::from_secs(6);
/// More waiting transactions than fill a block. A node's default pool holds 20 MiB, and that counts
/// those in blocks that are not yet final.
const MAX_PENDING: usize = 128;
const MAX_PENDING_BYTES: usize = 6 << 20;

/// Sends one account's transactions.
pub struct Sender<'a> {
    pub(super) chain: &'a Chain,
    pub(super) signer: Signer,
    /// The node's own count can lag behind what it has just been sent.
    next_nonce: u64,
    /// Many transactions share a block, which is fetched once.
    last_block: Option<BlockOutcomes>,
}

struct Pending {
    hash: H256,
    len: usize,
    statuses: RpcSubscription<TransactionStatus<H256>>,
}

impl Chain {
    /// Prepares to send as `signer`. A development account is refused on a live chain.
    pub async fn sender(&self, signer: Signer) -> Result<Sender<'_>> {
        if signer.is_development
            && self.rpc.request::<Value>("system_chainType", &[]).await? == "Live"
        {
            let cause = "this is a live chain, and everyone knows a development account's key";
            return Err(
                Error::usage("InvalidSigner", cause).advising("use --signer-file or ASSAY_SIGNER")
            );
        }
        Ok(Sender { chain: self, signer, next_nonce: 0, last_block: None })
    }
}

impl Sender<'_> {
    /// Sends `call`, and waits for its block. If the chain refuses it there, the error has a receipt.
    pub async fn submit(&mut self, call: &Call) -> Result<Outcome> {
        let pending = self.send(call).await?;
        self.finish(pending).await
    }

    /// Sends `calls` in order, enough at a time to keep blocks full. Stops at the first that fails.
    pub(super) async fn submit_all(
        &mut self,
        calls: impl IntoIterator<Item = &Call>,
        mut on_outcome: impl FnMut(Outcome) -> Result<()>,
    ) -> Result<()> {
        let mut calls = calls.into_iter();
        let mut window = VecDeque::<Pending>::new();
        loop {
            let bytes: usize = window.iter().map(|pending| pending.len).sum();
            let has_room = window.len() < MAX_PENDING && bytes < MAX_PENDING_BYTES;
            if let Some(call) = has_room.then(|| calls.next()).flatten() {
                window.push_back(self.send(call).await?);
            } else if let Some(oldest) = window.pop_front() {
                on_outcome(self.finish(oldest).await?)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Waits until nothing that this account sent before is still on its way.
    pub async fn settle(&self) -> Result<()> {
        let included = async || -> Result<u32> {
            self.chain
                .latest()
                .await?
                .ask("AccountNonceApi_account_nonce", self.signer.account())
                .await
        };
        // The node reads its state and then its pool, and so misses a transaction that moves meanwhile.
        let (sent, mut seen) = loop {
            let (before, sent) = (included().await?, self.nonce_after_pool().await?);
            if included().await? == before {
                break (sent, before);
            }
        };
        while u64::from(seen) < sent {
            // The time limit is on each step forward, since there may be several blocks to go.
            let progress = async {
                loop {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                    match included().await {
                        Ok(nonce) if nonce == seen => {}
                        changed => return changed,
                    }
                }
            };
            seen = self.chain.rpc.in_time(progress).await??;
        }
        Ok(())
    }

    /// The most that `call` would cost now, and the weight and the bytes that it takes in a block.
    pub(super) async fn price(&self, call: &Call) -> Result<(u128, Weight, usize)> {
        // The node sees this signature, so it gets a nonce under which it can never be included.
        let transaction = self.sign(call, u32::MAX.into()).await?;
        let arguments = (subxt::utils::Encoded(transaction.clone()), transaction.len() as u32);
        let (weight, _class, fee): (Weight, u8, u128) =
            self.chain.latest().await?.ask("TransactionPaymentApi_query_info", arguments).await?;
        Ok((fee, weight, transaction.len()))
    }

    async fn nonce_after_pool(&self) -> Result<u64> {
        let account = json!(AccountId32(self.signer.account()));
        self.chain.rpc.request("system_accountNextIndex", &[account]).await
    }

    async fn sign(&self, call: &Call, nonce: u64) -> Result<Vec<u8>> {
        // A transaction's life is counted from a final block, so that no fork can cut it short, and
        // from an older one, since the node's pool may not have heard of the newest.
        let finalized = self.chain.rpc.request("chain_getFinalizedHead", &[]).await?;
        let view = self.chain.state(finalized).view().await?;
        let birth = view.block_number().saturating_sub(POOL_LAG);
        let params = DefaultExtrinsicParamsBuilder::new().nonce(nonce).mortal_from_unchecked(
            LIFETIME,
            birth,
            self.chain.at_number(birth).await?.hash,
        );
        let payload = call.payload(view.metadata_ref())?;
        let signed = view
            .tx()
            .create_v4_signable_offline(&payload, params.build())
            .and_then(|mut signable| signable.sign(&self.signer.keypair));
        Ok(signed.map_err(unexpected)?.into_encoded())
    }

    async fn send(&mut self, call: &Call) -> Result<Pending> {
        const ATTEMPTS: usize = 8;
        let mut attempts = 1..ATTEMPTS;
        loop {
            let nonce = self.nonce_after_pool().await?.max(self.next_nonce);
            let transaction = self.sign(call, nonce).await?;
            let hash = H256(sp_crypto_hashing::blake2_256(&transaction));
            let (watch, unwatch) = ("author_submitAndWatchExtrinsic", "author_unwatchExtrinsic");
            match self.chain.rpc.subscribe(watch, &[json!(Bytes(transaction))], unwatch).await {
                Ok(statuses) => {
                    self.next_nonce = nonce + 1;
                    return Ok(Pending { hash, len: call.len(), statuses });
                }
                // Another program is signing with this account too.
                Err(error) if error.code == "NonceTaken" && attempts.next().is_some() => {
                    self.next_nonce = nonce + 1;
                }
                // Room comes as blocks are finalised.
                Err(error) if error.code == "PoolFull" && attempts.next().is_some() => {
                    tokio::time::sleep(POOL_FULL_PAUSE).await;
                }
                Err(error) => return Err(name_if_sent(error, hash)),
            }
        }
    }

    async fn finish(&mut self, Pending { hash, statuses, .. }: Pending) -> Result<Outcome> {
        let outcome = async {
            let block = self.chain.rpc.in_time(block_of(statuses, self.chain.wait)).await??;
            let outcomes = match self.last_block.take().filter(|last| last.block() == block) {
                Some(outcomes) => outcomes,
                None => BlockOutcomes::fetch(self.chain.state(block)).await?,
            };
            self.last_block.insert(outcomes).of(hash)
        };
        let outcome = outcome.await;
        if outcome.as_ref().is_err_and(|error| error.receipt.is_none()) {
            // Its nonce may be unused, and then any transaction with a later one would wait for ever.
            self.next_nonce = 0;
        }
        outcome.map_err(|error| name_if_sent(error, hash))
    }
}

async fn block_of(
    mut statuses: RpcSubscription<TransactionStatus<H256>>,
    wait: Wait,
) -> Result<H256> {
    use TransactionStatus::*;
    while let Some(status) = statuses.next().await {
        match status.map_err(explain)? {
            InBlock(block) if wait == Wait::InBlock => return Ok(block),
            Finalized(block) => return Ok(block),
            Future | Ready | Broadcast(_) | InBlock(_) | Retracted(_) => {}
            Invalid => {
                return Err(Error::refused(
                    "InvalidTransaction",
                    "the transaction became invalid before it reached a block",
                ));
            }
            Usurped(_) => {
                return Err(Error::refused(
                    "NonceTaken",
                    "another transaction of this account took its place",
                ));
            }
            Dropped => return Err(Error::local("PoolFull", "the node's pool is full")),
            FinalityTimeout(_) => {
                return Err(Error::local("Timeout", "the block was not finalised"));
            }
        }
    }
    Err(Error::local("NodeUnreachable", "the node closed the connection"))
}

/// After a local fault, the transaction may take effect all the same.
fn name_if_sent(error: Error, hash: H256) -> Error {
    match error.kind {
        ErrorKind::Local => error.advising(format!(
            "transaction {} was sent, and may yet be included",
            hex::encode(hash)
        )),
        _ => error,
    }
}
