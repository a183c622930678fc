//! Reads the batches that a store lacks from the chain's blocks.
//!
//! It needs no events, which a node soon prunes. Each batch carries its witness, and so shows which root it leads
//! from and to. Any way from one root to another ends at the same leaves, whoever sent it and whether or not
//! the chain took it.

use crate::{
    block::Block,
    calls::{self, TrieId},
    chain::Chain,
    error::{Error, Result},
    generated::runtime,
    state::State,
};
use assay_store::Store;
use assay_sum_trie::{Batch, Change, Multiproof, Root};
use codec::{Compact, Decode, Encode};
use std::collections::HashMap;

/// A batch in a block.
struct Sent {
    from: Root,
    to: Root,
    batch: Batch,
}

impl Sent {
    /// `None` unless the batch is sound.
    fn of(multiproof: &Multiproof, changes: Vec<Change>) -> Option<Self> {
        let batch = Batch::new(changes).ok()?;
        let (to, _) = multiproof.rehearse(&batch).ok()?;
        Some(Self { from: multiproof.root, to, batch })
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
    let max_changes = state.constant(runtime::constants().sum_trie().max_batch_changes())?;
    let mut blocks =
        Blocks { chain, call_start: call_start(state, id, goal)?, max_changes, on_block };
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
    /// The bytes that start each batch of the trie.
    call_start: Vec<u8>,
    max_changes: u32,
    on_block: OnBlock,
}

impl<OnBlock: FnMut()> Blocks<'_, OnBlock> {
    /// Goes back from block `newest` until a batch starts from a `known` root. Gives that root, and for each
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

    /// Looks for the call's bytes anywhere in a transaction, since any pallet may wrap it.
    async fn batches_in(&mut self, number: u64) -> Result<Vec<Sent>> {
        let hash = self.chain.block_hash(number).await?;
        let block = Block::fetch(&self.chain.rpc, hash).await?.ok_or(Error::OutOfStep)?;
        (self.on_block)();
        let mut batches = Vec::new();
        for extrinsic in &block.extrinsics {
            let mut unread = &extrinsic.0[..];
            while let Some((_, after_one_byte)) = unread.split_first() {
                // No byte serves two batches, or a stranger's remark could hold thousands of long ones.
                let Some((multiproof, changes, rest)) = self.call_at(unread) else {
                    unread = after_one_byte;
                    continue;
                };
                batches.extend(Sent::of(&multiproof, changes));
                unread = rest;
            }
        }
        Ok(batches)
    }

    /// The witness and the changes of the call that `bytes` start with, and the bytes after them.
    fn call_at<'b>(&self, bytes: &'b [u8]) -> Option<(Multiproof, Vec<Change>, &'b [u8])> {
        let mut rest = bytes.strip_prefix(&self.call_start[..])?;
        let root = Root::decode(&mut rest).ok()?;
        let Compact(count) = Compact::<u32>::decode(&mut rest).ok()?;
        if count > self.max_changes {
            return None;
        }
        let changes = codec::decode_vec_with_len(&mut rest, count as usize).ok()?;
        let nodes = Vec::decode(&mut rest).ok()?;
        Some((Multiproof { root, nodes }, changes, rest))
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
