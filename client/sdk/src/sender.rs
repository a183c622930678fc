//! Signs transactions, and sends them.

use crate::{
    chain::{Chain, Wait},
    error::{Error, NodeError, Rejection, Result},
    generated::{AccountId, Balance, Weight, runtime},
    mortality::Mortality,
    outcome::{BlockOutcomes, Outcome, hash_of},
    pending::{Pending, Signed},
    signer::Signer,
};
use std::time::{Duration, Instant};
use subxt::{
    config::DefaultExtrinsicParamsBuilder,
    transactions::Payload,
    utils::{H256, UncheckedExtrinsic},
};
use tokio::time::sleep;

/// Each program that signs with the same account can come first once.
const MAX_LOST_RACES: usize = 64;
const MAX_UPGRADE_PAUSES: usize = 8;
const POOL_FULL_PAUSE: Duration = Duration::from_secs(6);
const UPGRADE_PAUSE: Duration = Duration::from_millis(250);

/// Sends one account's transactions.
pub struct Sender {
    pub(crate) chain: Chain,
    signer: Signer,
    tip: Balance,
    /// The node's own count can lag behind what it has just been sent.
    next_nonce: u64,
    /// Many transactions share a block, which is fetched once.
    last_block: Option<BlockOutcomes>,
}

/// The most that a call would cost now, and what it takes of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// The fee with the tip, before any refund.
    pub fee: Balance,
    /// The weight, before any refund and without the [base weight](crate::State::base_weight).
    pub weight: Weight,
    /// The bytes of the signed transaction.
    pub len: usize,
}

impl Quote {
    pub(crate) fn total_fee(quotes: &[Self]) -> Balance {
        quotes.iter().map(|quote| quote.fee).fold(0, Balance::saturating_add)
    }
}

impl Chain {
    /// Prepares to send as `signer`. A development account is rejected on a live chain.
    pub async fn sender(&self, signer: Signer) -> Result<Sender> {
        if signer.is_development() && self.is_live().await? {
            return Err(Error::DevelopmentAccountOnLiveChain);
        }
        Ok(Sender { chain: self.clone(), signer, tip: 0, next_nonce: 0, last_block: None })
    }
}

impl Sender {
    /// Adds `tip` to the fee of each transaction, which puts it ahead of others in the pool.
    pub fn with_tip(self, tip: Balance) -> Self {
        Self { tip, ..self }
    }

    /// The account that signs.
    pub fn account(&self) -> AccountId {
        self.signer.account()
    }

    /// The chain that it sends to.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// Sends `call`, and waits for its block.
    ///
    /// It gets past a taken nonce, a full pool and a runtime upgrade. It signs the call again only once the
    /// earlier transaction can never take effect.
    pub async fn submit(&mut self, call: &impl Payload) -> Result<Outcome> {
        self.submit_with(call, Mortality::Usual).await
    }

    pub(crate) async fn submit_with(
        &mut self,
        call: &impl Payload,
        mortality: Mortality,
    ) -> Result<Outcome> {
        let mut lost_races = 0;
        loop {
            let pending = self.send_with(call, mortality).await?;
            let signed = pending.signed;
            let rejection = match self.finish(pending, self.chain.wait).await {
                Err(Error::Rejected(rejection)) if lost_races < MAX_LOST_RACES => rejection,
                result => return result,
            };
            let recovered = self.recover(&signed, rejection).await;
            match recovered.map_err(|error| signed.unconfirmed(error))? {
                Some(outcome) => return Ok(outcome),
                None => lost_races += 1,
            }
        }
    }

    /// Finds the outcome of a transaction that the pool gave up, or returns `None` if it is void.
    async fn recover(&mut self, signed: &Signed, rejection: Rejection) -> Result<Option<Outcome>> {
        let is_nonce_taken = rejection == Rejection::NonceTaken
            || self.nonce_on_chain(Wait::InBlock).await? > signed.nonce;
        if !is_nonce_taken {
            let is_outdated = self.chain.best().await?.runtime_version() != signed.runtime_version;
            return if is_outdated { Ok(None) } else { Err(rejection.into()) };
        }
        // Another node may have had the transaction already. Only a final block tells which one won.
        self.wait_for_nonce(signed.nonce + 1, Wait::Finalized).await?;
        match signed.find_in_final_blocks(&self.chain).await? {
            Some(block) => self.outcome_in(block, signed.hash).await.map(Some),
            None => Ok(None),
        }
    }

    /// Prices `call`, without sending it.
    pub async fn quote(&self, call: &impl Payload) -> Result<Quote> {
        // The node sees this signature, so it gets a nonce under which it can never be included.
        let (transaction, _) = self.sign(call, u32::MAX.into(), Mortality::Usual).await?;
        let len = transaction.len();
        let info = self.chain.read(Wait::InBlock, |state| {
            let transaction = UncheckedExtrinsic::new(transaction.clone());
            let api = runtime::runtime_apis().transaction_payment_api();
            // The hash of an extrinsic's type covers every pallet, and this one is signed for the chain already.
            let query = api.query_info(transaction, len as u32).unvalidated();
            async move { state.call_api(query).await }
        });
        let info = info.await?;
        Ok(Quote { fee: info.partial_fee.saturating_add(self.tip), weight: info.weight, len })
    }

    /// Signs for the runtime of the best block, which is the one that the pool asks.
    async fn sign(
        &self,
        call: &impl Payload,
        nonce: u64,
        mortality: Mortality,
    ) -> Result<(Vec<u8>, Signed)> {
        let finalized = self.chain.number_of(self.chain.finalized_hash().await?).await?;
        let best = self.chain.best().await?;
        let era = mortality.era(&self.chain, &best, finalized).await?;
        let params = DefaultExtrinsicParamsBuilder::new()
            .nonce(nonce)
            .tip(self.tip)
            .mortal_from_unchecked(era.period, era.birth, era.birth_hash)
            .build();

        let signable = best.block.tx().create_v4_signable_offline(call, params);
        let signed = signable.and_then(|mut signable| signable.sign(&self.signer.keypair));
        let incompatible = |error| Error::incompatible(call.pallet_name(), call.call_name(), error);
        let transaction = signed.map_err(incompatible)?.into_encoded();
        let hash = hash_of(&transaction);
        let runtime_version = best.runtime_version();
        Ok((transaction, Signed { hash, nonce, runtime_version, finalized }))
    }

    /// Hands `call` to the pool. Whatever that turns away at once has gone nowhere, and is safe to sign again.
    pub(crate) async fn send(&mut self, call: &impl Payload) -> Result<Pending> {
        self.send_with(call, Mortality::Usual).await
    }

    async fn send_with(&mut self, call: &impl Payload, mortality: Mortality) -> Result<Pending> {
        let mut lost_races = 0;
        let mut upgrade_pauses = 0;
        let started = Instant::now();
        loop {
            let nonce = self.nonce_after_pool().await?.max(self.next_nonce);
            let (transaction, signed) = self.sign(call, nonce, mortality).await?;
            let watch = self.chain.rpc.methods.author_submit_and_watch_extrinsic(&transaction);
            let error = match self.chain.rpc.answer(watch).await {
                Ok(statuses) => {
                    self.next_nonce = nonce + 1;
                    return Ok(Pending { signed, statuses });
                }
                Err(error) => error,
            };
            match error {
                Error::Rejected(Rejection::NonceTaken) if lost_races < MAX_LOST_RACES => {
                    self.next_nonce = nonce + 1;
                    lost_races += 1;
                }
                // Room comes as blocks are finalised.
                Error::Node(NodeError::PoolFull) if started.elapsed() < self.chain.rpc.timeout => {
                    sleep(POOL_FULL_PAUSE).await;
                }
                Error::Node(NodeError::PoolFull) => return Err(error),
                Error::Rejected(Rejection::Invalid(_))
                    if upgrade_pauses < MAX_UPGRADE_PAUSES
                        && self.chain.is_upgrading(signed.runtime_version).await =>
                {
                    upgrade_pauses += 1;
                    sleep(UPGRADE_PAUSE).await;
                }
                _ => return Err(signed.unconfirmed(error)),
            }
        }
    }

    pub(crate) async fn finish(&mut self, pending: Pending, wait: Wait) -> Result<Outcome> {
        let signed = pending.signed;
        let block = self.chain.rpc.in_time(pending.block(&self.chain, wait)).await.flatten();
        let outcome = match block {
            Ok(block) => self.outcome_in(block, signed.hash).await,
            Err(error) => {
                // Its nonce may be unused, and then any transaction with a later one would wait for ever.
                self.next_nonce = 0;
                Err(error)
            }
        };
        outcome.map_err(|error| signed.unconfirmed(error))
    }

    async fn outcome_in(&mut self, block: H256, transaction: H256) -> Result<Outcome> {
        let outcomes = match self.last_block.take() {
            Some(outcomes) if outcomes.hash == block => outcomes,
            _ => BlockOutcomes::fetch(&self.chain, block).await?,
        };
        self.last_block.insert(outcomes).of(transaction)
    }
}
