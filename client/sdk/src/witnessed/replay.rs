//! Reads the batches that a store lacks from the chain's blocks.
//!
//! It needs no events, which a node soon prunes. Each batch carries its witness, and so shows which root it leads
//! from and to. Any way from one root to another ends at the same leaves, whoever sent it and whether or not
//! the chain took it.

use super::finder::find_calls;
use crate::{
    calls::{self, TrieId},
    chain::Chain,
    error::{Error, Result},
    state::State,
};
use assay_store::Store;
use assay_sum_trie::{Batch, Change, Multiproof, Root};
use codec::{Decode, Encode};
use std::collections::HashMap;
use subxt::ArcMetadata;

/// The arguments of `batch_witnessed` after the trie's id.
#[derive(Decode)]
struct Arguments {
    root: Root,
    changes: Vec<Change>,
    witness: Vec<u8>,
    _max_steps: u32,
}

/// A batch in a block.
struct Sent {
    from: Root,
    to: Root,
    batch: Batch,
}

impl Sent {
    /// `None` unless the batch is sound.
    fn of(Arguments { root, changes, witness, .. }: Arguments) -> Option<Self> {
        let multiproof = Multiproof { root, nodes: witness };
        let batch = Batch::new(changes).ok()?;
        let (to, _) = multiproof.rehearse(&batch).ok()?;
        Some(Self { from: root, to, batch })
    }
}

/// Where a batch was sent.
#[derive(Clone, Copy)]
struct Place {
    block: u64,
    index: usize,
}

/// Brings `store` to `goal`, which is the root of trie `id` in `state`.
pub async fn replay(
    chain: &Chain,
    state: &State,
    id: TrieId,
    goal: Root,
    store: &mut Store,
    on_block: impl FnMut(),
) -> Result<()> {
    let call_start = call_start(state, id, goal)?;
    let mut blocks = Blocks { chain, metadata: state.metadata(), call_start, on_block };
    let (start, next_steps) = blocks.search(state.number(), goal, &store.known_roots()?).await?;
    store.roll_back_to(start)?;
    while store.root() != goal {
        let next_step = |store: &Store| next_steps.get(&store.root().to_bytes()).copied();
        // Only a reorganisation meanwhile gives a block other batches than the search saw.
        let Place { block, index } = next_step(store).ok_or(Error::OutOfStep)?;
        let batches = blocks.batches_in(block).await?;
        let mut index = Some(index);
        while let Some(at) = index {
            let sent = batches.get(at).filter(|sent| sent.from == store.root());
            store.apply_with_undo(&sent.ok_or(Error::OutOfStep)?.batch)?;
            index = next_step(store).filter(|place| place.block == block).map(|place| place.index);
        }
    }
    Ok(())
}

struct Blocks<'a, OnBlock> {
    chain: &'a Chain,
    metadata: ArcMetadata,
    /// The bytes that start each batch of the trie.
    call_start: Vec<u8>,
    on_block: OnBlock,
}

impl<OnBlock: FnMut()> Blocks<'_, OnBlock> {
    /// Goes back from block `newest` until a batch starts from a `known` root. Returns that root, and for each
    /// root that leads to `goal` the batch to take from it.
    async fn search(
        &mut self,
        newest: u64,
        goal: Root,
        known: &[Root],
    ) -> Result<(Root, HashMap<Vec<u8>, Place>)> {
        let mut next_steps = HashMap::new();
        for block in (1..=newest).rev() {
            for (index, sent) in self.batches_in(block).await?.iter().enumerate().rev() {
                let leads_to_goal =
                    |root: Root| root == goal || next_steps.contains_key(&root.to_bytes());
                if !leads_to_goal(sent.to) || leads_to_goal(sent.from) {
                    continue;
                }
                next_steps.insert(sent.from.to_bytes(), Place { block, index });
                if known.contains(&sent.from) {
                    return Ok((sent.from, next_steps));
                }
            }
        }
        Err(Error::OutOfStep)
    }

    async fn batches_in(&mut self, number: u64) -> Result<Vec<Sent>> {
        let hash = self.chain.block_hash(number).await?;
        let extrinsics = self.chain.rpc.block(hash).await?.ok_or(Error::OutOfStep)?.extrinsics;
        (self.on_block)();
        let calls = extrinsics
            .iter()
            .flat_map(|extrinsic| find_calls(&self.metadata, &self.call_start, &extrinsic.0));
        Ok(calls.filter_map(Sent::of).collect())
    }
}

/// The indices of the pallet and the call, and the trie's id.
fn call_start(state: &State, id: TrieId, root: Root) -> Result<Vec<u8>> {
    let call = calls::batch_witnessed(id, &[], Multiproof { root, nodes: Vec::new() }, 0);
    let encoded = state.block.tx().call_data(&call);
    let mut encoded = encoded
        .map_err(|error| Error::incompatible(call.pallet_name(), call.call_name(), error))?;
    encoded.truncate(2 + id.encoded_size());
    Ok(encoded)
}
