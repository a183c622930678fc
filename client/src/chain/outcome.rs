//! What a block's events say of a transaction.

use super::{
    State, decode,
    rpc::{Bytes, unexpected},
    storage_prefix,
};
use crate::{Error, Result};
use codec::Decode;
use serde_json::{Value, json};
use subxt::{
    ArcMetadata, SubstrateConfig,
    error::DispatchError,
    events::{Event, Events, Phase},
    ext::scale_value::{At, Composite},
    utils::H256,
};

/// What a transaction cost, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The block's number.
    pub block: u64,
    /// The fee, in the smallest unit.
    pub fee: u128,
    /// The weight charged, in picoseconds on the reference machine.
    pub ref_time: u64,
}

/// A transaction that succeeded.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What it cost, and where it is.
    pub receipt: Receipt,
    /// Each event as `Pallet.Name`, with its encoded fields.
    events: Vec<(String, Vec<u8>)>,
}

impl Outcome {
    /// The leading fields of the first event called `name`, such as `SumTrie.Changed`.
    pub fn event<Fields: Decode>(&self, name: &str) -> Result<Fields> {
        decode(self.fields(name).ok_or_else(|| unexpected(format!("there is no {name} event")))?)
    }

    fn fields(&self, name: &str) -> Option<&[u8]> {
        self.events.iter().find(|(event, _)| event == name).map(|(_, fields)| fields.as_slice())
    }

    /// The encoded `DispatchError` of the call, or of the one that it sent through sudo.
    fn failure(&self) -> Option<&[u8]> {
        const ERR: [u8; 1] = [1];
        self.fields("System.ExtrinsicFailed")
            .or_else(|| self.fields("Sudo.Sudid")?.strip_prefix(&ERR))
    }
}

/// The transactions and events of one block.
pub(super) struct BlockOutcomes {
    hash: H256,
    number: u64,
    metadata: ArcMetadata,
    transactions: Vec<H256>,
    events: Events<SubstrateConfig>,
}

impl BlockOutcomes {
    pub async fn fetch(state: State<'_>) -> Result<Self> {
        let view = state.view().await?;
        let mut block: Value =
            state.chain.rpc.request("chain_getBlock", &[json!(state.hash)]).await?;
        let bodies: Vec<Bytes> =
            serde_json::from_value(block["block"]["extrinsics"].take()).map_err(unexpected)?;
        let events = state.raw_storage(storage_prefix("System", "Events")).await?;
        Ok(Self {
            hash: state.hash,
            number: view.block_number(),
            metadata: view.metadata(),
            transactions: bodies
                .iter()
                .map(|body| H256(sp_crypto_hashing::blake2_256(&body.0)))
                .collect(),
            events: view.events().from_bytes(events.map(|events| events.0).unwrap_or_default()),
        })
    }

    pub fn block(&self) -> H256 {
        self.hash
    }

    pub fn of(&self, transaction: H256) -> Result<Outcome> {
        let index = self.transactions.iter().position(|hash| *hash == transaction);
        let index = index.ok_or_else(|| unexpected("the block lacks the transaction"))?;
        let receipt = Receipt { block: self.number, fee: 0, ref_time: 0 };
        let mut outcome = Outcome { receipt, events: Vec::new() };
        for event in self.events.iter() {
            let event = event.map_err(unexpected)?;
            if event.phase() != Phase::ApplyExtrinsic(index as u32) {
                continue;
            }
            let name = format!("{}.{}", event.pallet_name(), event.event_name());
            match name.as_str() {
                "System.ExtrinsicSuccess" | "System.ExtrinsicFailed" => {
                    outcome.receipt.ref_time = ref_time(&event)?
                }
                "TransactionPayment.TransactionFeePaid" => {
                    (_, outcome.receipt.fee) = decode::<([u8; 32], u128)>(event.field_bytes())?;
                }
                _ => {}
            }
            outcome.events.push((name, event.field_bytes().to_vec()));
        }
        match outcome.failure() {
            Some(error) => {
                Err(Error { receipt: Some(outcome.receipt), ..refusal(error, &self.metadata) })
            }
            None => Ok(outcome),
        }
    }
}

fn ref_time(event: &Event<'_, SubstrateConfig>) -> Result<u64> {
    let fields: Composite<()> = event.decode_fields_unchecked_as().map_err(unexpected)?;
    let ref_time =
        fields.at("dispatch_info").at("weight").at("ref_time").and_then(|value| value.as_u128());
    ref_time
        .and_then(|time| time.try_into().ok())
        .ok_or_else(|| unexpected("an event lacks its weight"))
}

/// An encoded `DispatchError`, by the name and the documentation that the metadata has for it.
pub(super) fn refusal(encoded: &[u8], metadata: &ArcMetadata) -> Error {
    match DispatchError::decode_from(encoded, metadata.clone()) {
        Ok(DispatchError::Module(error)) => match error.details() {
            Ok(details) => {
                let docs = details.variant.docs.join(" ");
                Error::refused(&details.variant.name, docs.trim().trim_end_matches('.'))
            }
            Err(error) => unexpected(error),
        },
        Ok(error) => Error::refused("CallFailed", error),
        Err(error) => unexpected(error),
    }
}
