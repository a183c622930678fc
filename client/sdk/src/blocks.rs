//! What past blocks hold: their extrinsics, how each ended, and their events.

use crate::{
    chain::Chain,
    error::{Error, Refusal, Result},
    generated::{AccountId, Balance},
    notation::Described,
    outcome::{BlockOutcomes, hash_of},
};
use codec::DecodeAll;
use std::collections::BTreeMap;
use subxt::{
    SubstrateConfig,
    events::{Event, Phase},
    utils::{H256, MultiAddress},
};

/// A block, decoded with the metadata of the runtime that made it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// Its number.
    pub number: u64,
    /// Its hash.
    pub hash: H256,
    /// Its extrinsics, in their order.
    pub extrinsics: Vec<Extrinsic>,
    /// The events that belong to no extrinsic.
    pub events: Vec<Described>,
}

/// An extrinsic in a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extrinsic {
    /// Its position in the block.
    pub index: u32,
    /// Its hash.
    pub hash: H256,
    /// The account that signed it. An inherent has none.
    pub signer: Option<AccountId>,
    /// Its call.
    pub call: Described,
    /// The fee, with any tip.
    pub fee: Balance,
    /// Why it failed, or why a call within `Sudo` or `Utility` did.
    pub failure: Option<Refusal>,
    /// Its events.
    pub events: Vec<Described>,
}

impl Chain {
    /// The block of `hash`. The node must still have its state, which holds the events.
    pub async fn block(&self, hash: H256) -> Result<Block> {
        let outcomes = BlockOutcomes::fetch(self, hash).await?;
        let metadata = outcomes.runtime.metadata();
        let describe = |events: &[Event<'_, SubstrateConfig>]| {
            events.iter().map(|it| Described::event(it, &metadata)).collect::<Result<Vec<_>>>()
        };

        let mut by_extrinsic = BTreeMap::<_, Vec<_>>::new();
        for event in outcomes.events.iter() {
            let event = event.map_err(Error::unexpected)?;
            let index = match event.phase() {
                Phase::ApplyExtrinsic(index) => Some(index),
                Phase::Initialization | Phase::Finalization => None,
            };
            by_extrinsic.entry(index).or_default().push(event);
        }

        let decoder = outcomes.runtime.block.extrinsics();
        let body = decoder.from_bytes(outcomes.extrinsics.clone()).await;
        let mut extrinsics = Vec::new();
        for (index, extrinsic) in (0..).zip(body.iter()) {
            let extrinsic = extrinsic.map_err(Error::unexpected)?;
            let events = by_extrinsic.remove(&Some(index)).unwrap_or_default();
            let hash = hash_of(extrinsic.bytes());
            let (receipt, failure) = outcomes.ending(hash, &events)?;
            extrinsics.push(Extrinsic {
                index,
                hash,
                signer: extrinsic.address_bytes().and_then(account_at),
                call: Described::call(extrinsic.call_data_bytes(), &metadata)?,
                fee: receipt.fee,
                failure,
                events: describe(&events)?,
            });
        }
        let events = describe(&by_extrinsic.remove(&None).unwrap_or_default())?;
        Ok(Block { number: outcomes.number, hash, extrinsics, events })
    }

    /// The hash of the block that holds `transaction`, if that is among the newest `depth` blocks that count.
    pub async fn find_transaction(&self, transaction: H256, depth: u64) -> Result<Option<H256>> {
        let mut hash = self.latest_hash().await?;
        for _ in 0..depth {
            // Genesis has no parent, and a node may have dropped old bodies.
            let Some(block) = self.rpc.block(hash).await? else { break };
            if block.extrinsics.iter().any(|extrinsic| hash_of(&extrinsic.0) == transaction) {
                return Ok(Some(hash));
            }
            hash = block.header.parent_hash;
        }
        Ok(None)
    }
}

fn account_at(mut address: &[u8]) -> Option<AccountId> {
    match MultiAddress::<AccountId, ()>::decode_all(&mut address) {
        Ok(MultiAddress::Id(account)) => Some(account),
        _ => None,
    }
}
