//! What a block's events say of a transaction.

use crate::{
    chain::Chain,
    error::{Error, NodeError, Refusal, Result, TransactionReceipt},
    generated::runtime::{
        DispatchError,
        sudo::events::{Sudid, SudoAsDone},
        system::events::{ExtrinsicFailed, ExtrinsicSuccess},
        transaction_payment::events::TransactionFeePaid,
        utility::events::{BatchInterrupted, DispatchedAs, ItemFailed},
    },
    notation::Described,
    rpc::Rpc,
    state::State,
};
use sp_crypto_hashing::twox_128;
use std::{any::type_name, sync::Arc};
use subxt::{
    ArcMetadata, SubstrateConfig,
    config::substrate::DigestItem,
    events::{DecodeAsEvent, Event, Events, Phase},
    utils::H256,
};

/// A transaction that succeeded.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What it cost, and where it is.
    pub receipt: TransactionReceipt,
    metadata: ArcMetadata,
    block_events: Arc<Events<SubstrateConfig>>,
    index: u32,
}

impl Outcome {
    /// Its first event of type `E`, which it must have.
    pub fn event<E: DecodeAsEvent>(&self) -> Result<E> {
        self.find_event()?.ok_or_else(|| self.lacks::<E>())
    }

    /// Its last event of type `E`, which it must have.
    pub fn last_event<E: DecodeAsEvent>(&self) -> Result<E> {
        let mut events = self.events()?;
        events.reverse();
        find(&events)?.ok_or_else(|| self.lacks::<E>())
    }

    /// All its events of type `E`, in their order.
    pub fn each_event<E: DecodeAsEvent>(&self) -> Result<Vec<E>> {
        let events = self.events()?;
        events.chunks(1).filter_map(|event| find(event).transpose()).collect()
    }

    fn lacks<E>(&self) -> Error {
        let transaction = self.receipt.transaction;
        Error::unexpected(format!(
            "transaction {transaction:x} succeeded without {}",
            type_name::<E>()
        ))
    }

    /// Its first event of type `E`, if it has one.
    pub fn find_event<E: DecodeAsEvent>(&self) -> Result<Option<E>> {
        find(&self.events()?)
    }

    /// All of its events, as text.
    pub fn described_events(&self) -> Result<Vec<Described>> {
        self.events()?.iter().map(|event| Described::event(event, &self.metadata)).collect()
    }

    /// All of its events, undecoded.
    pub fn events(&self) -> Result<Vec<Event<'_, SubstrateConfig>>> {
        events_of(&self.block_events, self.index)
    }
}

fn events_of(
    block_events: &Events<SubstrateConfig>,
    index: u32,
) -> Result<Vec<Event<'_, SubstrateConfig>>> {
    let mut events = Vec::new();
    for event in block_events.iter() {
        let event = event.map_err(Error::unexpected)?;
        if event.phase() == Phase::ApplyExtrinsic(index) {
            events.push(event);
        }
    }
    Ok(events)
}

fn find<E: DecodeAsEvent>(events: &[Event<'_, SubstrateConfig>]) -> Result<Option<E>> {
    let Some(event) = events.iter().find(|event| event.is::<E>()) else {
        return Ok(None);
    };
    let fields = event.decode_fields_unchecked_as().map(Some);
    fields.map_err(|error| Error::incompatible(event.pallet_name(), event.event_name(), error))
}

/// The first error that a wrapper reports of a call within it.
fn wrapped_failure(events: &[Event<'_, SubstrateConfig>]) -> Result<Option<DispatchError>> {
    for event in events.chunks(1) {
        let failures = [
            find::<Sudid>(event)?.and_then(|it| it.sudo_result.err()),
            find::<SudoAsDone>(event)?.and_then(|it| it.sudo_result.err()),
            find::<DispatchedAs>(event)?.and_then(|it| it.result.err()),
            find::<BatchInterrupted>(event)?.map(|it| it.error),
            find::<ItemFailed>(event)?.map(|it| it.error),
        ];
        if let Some(failure) = failures.into_iter().flatten().next() {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

/// The extrinsics and events of one block.
pub struct BlockOutcomes {
    pub hash: H256,
    pub number: u64,
    /// A state with the runtime that made the block.
    pub runtime: State,
    pub extrinsics: Vec<Vec<u8>>,
    pub events: Arc<Events<SubstrateConfig>>,
    transactions: Vec<H256>,
}

impl BlockOutcomes {
    pub async fn fetch(chain: &Chain, hash: H256) -> Result<Self> {
        let block = chain.rpc.block(hash).await?.ok_or(Error::UnknownBlockHash(hash))?;
        // The state after an upgrade has the new runtime, whose types may not fit this block.
        let sets_code = block.header.digest.logs.contains(&DigestItem::RuntimeEnvironmentUpdated);
        let runtime =
            chain.at_hash(if sets_code { block.header.parent_hash } else { hash }).await?;

        let key = [twox_128(b"System"), twox_128(b"Events")].concat();
        let events =
            chain.rpc.answer(chain.rpc.methods.state_get_storage(&key, Some(hash))).await?;
        let events = Arc::new(runtime.block.events().from_bytes(events.unwrap_or_default()));
        let extrinsics = Vec::from_iter(block.extrinsics.into_iter().map(|bytes| bytes.0));
        let transactions = extrinsics.iter().map(|extrinsic| hash_of(extrinsic)).collect();
        Ok(Self { hash, number: block.header.number, runtime, extrinsics, events, transactions })
    }

    pub fn of(&self, transaction: H256) -> Result<Outcome> {
        let index = self.transactions.iter().position(|hash| *hash == transaction);
        let index = index.ok_or_else(|| Error::unexpected("the block lacks the transaction"))?;
        let index = index as u32;
        match self.ending(transaction, &events_of(&self.events, index)?)? {
            (receipt, None) => Ok(Outcome {
                receipt,
                metadata: self.runtime.metadata(),
                block_events: self.events.clone(),
                index,
            }),
            (_, Some(refusal)) => Err(refusal.into()),
        }
    }

    /// What the transaction with these `events` cost, and why it failed. A failure within `Sudo` or `Utility` counts.
    pub fn ending(
        &self,
        transaction: H256,
        events: &[Event<'_, SubstrateConfig>],
    ) -> Result<(TransactionReceipt, Option<Refusal>)> {
        let (info, failure) = if let Some(failed) = find::<ExtrinsicFailed>(events)? {
            (failed.dispatch_info, Some(failed.dispatch_error))
        } else if let Some(success) = find::<ExtrinsicSuccess>(events)? {
            (success.dispatch_info, wrapped_failure(events)?)
        } else {
            return Err(Error::unexpected("no event tells how the transaction ended"));
        };
        let fee = find::<TransactionFeePaid>(events)?.map_or(0, |paid| paid.actual_fee);
        let ref_time = info.weight.ref_time;
        let receipt = TransactionReceipt { transaction, block: self.number, fee, ref_time };

        let refusal = failure.map(|error| self.runtime.refusal(&error)).transpose()?;
        Ok((receipt, refusal.map(|refusal| Refusal { receipt: Some(receipt), ..refusal })))
    }
}

/// The hashes of a block's transactions.
pub async fn transactions_in(rpc: &Rpc, block: H256) -> Result<Vec<H256>> {
    let extrinsics = rpc.block(block).await?.ok_or(NodeError::StatePruned)?.extrinsics;
    Ok(extrinsics.iter().map(|extrinsic| hash_of(&extrinsic.0)).collect())
}

pub fn hash_of(transaction: &[u8]) -> H256 {
    H256(sp_crypto_hashing::blake2_256(transaction))
}
