//! What a block's events say of a transaction.

use crate::{
    error::{Error, NodeError, Refusal, Result, TransactionReceipt},
    generated::runtime::{
        DispatchError,
        sudo::events::{Sudid, SudoAsDone},
        system::events::{ExtrinsicFailed, ExtrinsicSuccess},
        transaction_payment::events::TransactionFeePaid,
        utility::events::{BatchInterrupted, DispatchedAs, ItemFailed},
    },
    rpc::{Rpc, from_backend},
    state::State,
};
use std::{any::type_name, sync::Arc};
use subxt::{
    SubstrateConfig,
    error::EventsError,
    events::{DecodeAsEvent, Event, Events, Phase},
    utils::H256,
};

/// A transaction that succeeded.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What it cost, and where it is.
    pub receipt: TransactionReceipt,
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

/// The transactions and events of one block.
pub struct BlockOutcomes {
    state: State,
    transactions: Vec<H256>,
    events: Arc<Events<SubstrateConfig>>,
}

impl BlockOutcomes {
    pub async fn fetch(state: State) -> Result<Self> {
        let transactions = transactions_in(&state.rpc, state.hash()).await?;
        let events = state.rpc.in_time(state.block.events().fetch()).await?;
        let events = events.map_err(|error| match error {
            EventsError::CannotFetchEventBytes(cause) => from_backend(cause),
            other => Error::unexpected(other),
        })?;
        Ok(Self { state, transactions, events: Arc::new(events) })
    }

    pub fn block_hash(&self) -> H256 {
        self.state.hash()
    }

    /// A call that failed within `Sudo` or `Utility` counts as failed too.
    pub fn of(&self, transaction: H256) -> Result<Outcome> {
        let index = self.transactions.iter().position(|hash| *hash == transaction);
        let index = index.ok_or_else(|| Error::unexpected("the block lacks the transaction"))?;
        let index = index as u32;
        let events = events_of(&self.events, index)?;

        let (info, failure) = if let Some(failed) = find::<ExtrinsicFailed>(&events)? {
            (failed.dispatch_info, Some(failed.dispatch_error))
        } else if let Some(success) = find::<ExtrinsicSuccess>(&events)? {
            (success.dispatch_info, wrapped_failure(&events)?)
        } else {
            return Err(Error::unexpected("no event tells how the transaction ended"));
        };
        let fee = find::<TransactionFeePaid>(&events)?.map_or(0, |paid| paid.actual_fee);
        let block = self.state.number();
        let receipt =
            TransactionReceipt { transaction, block, fee, ref_time: info.weight.ref_time };

        match failure {
            Some(error) => {
                let refusal = self.state.refusal(&error)?;
                Err(Refusal { receipt: Some(receipt), ..refusal }.into())
            }
            None => Ok(Outcome { receipt, block_events: self.events.clone(), index }),
        }
    }
}

/// The hashes of a block's transactions.
pub async fn transactions_in(rpc: &Rpc, block: H256) -> Result<Vec<H256>> {
    let extrinsics = rpc.extrinsics_in(block).await?.ok_or(NodeError::StatePruned)?;
    Ok(extrinsics.iter().map(|extrinsic| hash_of(&extrinsic.0)).collect())
}

pub fn hash_of(transaction: &[u8]) -> H256 {
    H256(sp_crypto_hashing::blake2_256(transaction))
}
