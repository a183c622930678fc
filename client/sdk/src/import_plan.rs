//! Works out an import, by playing it on a local copy of the trie.
//!
//! That finds the leaves which are there already, and gives each batch its weight.

use crate::{
    calls::{self, Call, TrieId},
    error::{Refusal, Result},
    generated::{
        Balance,
        runtime::{self, sum_trie::Error as TrieError},
    },
    room::{Capacity, next_batch_len},
    sender::{Quote, Sender},
    state::State,
    trie_copy::TrieReader,
    tries::ensure_open,
};
use assay_store::{Difference, ImportMode};
use assay_sum_trie::{Batch, Change, Leaf, MemoryTrie, Native, Root, Tally};
use std::sync::Arc;
use subxt::utils::Static;

/// An import that is worked out, but not sent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportPlan {
    /// The trie's root afterwards.
    pub root: Root,
    /// The leaves to send.
    pub changed: usize,
    /// The leaves that are there already.
    pub skipped: usize,
    /// The trie's other leaves, if they are to be removed.
    pub removed: usize,
    /// The trie's other leaves, if they stay.
    pub kept: usize,
    /// The blocks that the batches fill, if nothing else competes for them.
    pub blocks: u64,
    /// The most that the fees come to at today's prices. They rise while blocks are full.
    pub fees: Balance,
    /// The deposit that will be held on top of today's.
    pub deposit: Balance,
    pub(crate) id: TrieId,
    pub(crate) mode: ImportMode,
    pub(crate) leaves: Arc<[Leaf]>,
    pub(crate) batches: Batches,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Batches {
    pub calls: Vec<Call<runtime::sum_trie::calls::Batch>>,
    /// The root after each.
    pub roots: Vec<Root>,
}

impl Sender {
    /// Works out the import of `leaves`, which are sorted by path and distinct.
    pub async fn plan_import(
        &self,
        id: TrieId,
        leaves: Arc<[Leaf]>,
        mode: ImportMode,
    ) -> Result<ImportPlan> {
        // An interrupted import may have left batches in the pool.
        self.wait_for_pending().await?;
        let mut reader = TrieReader::new(&self.chain, id).await?;
        self.ensure_owner(id, &reader.record)?;
        ensure_open(id, reader.record.status)?;

        if reader.record.trie.is_witnessed() {
            let message =
                format!("trie {id} is witnessed, so only its owner's store has its leaves");
            return Err(Refusal::by_sum_trie(TrieError::Witnessed, message).into());
        }

        let mut copy = if mode.reads_all(reader.record.trie.format()) {
            reader.copy_all().await?
        } else {
            reader.copy_along(leaves.iter().map(|leaf| leaf.path).collect()).await?
        };
        let Difference { changes, changed, skipped, removed, kept, .. } =
            Difference::between(copy.head(), &copy, &leaves, mode)?;

        let batches = split(&mut reader, id, &mut copy, &changes).await?;
        let footprint = copy.head().footprint();
        let deposit = reader.read(|state| async move {
            let api = runtime::runtime_apis().sum_trie_api();
            state.call_api(api.deposit_for(Static(footprint))).await
        });
        let deposit = deposit.await?;
        let mut quotes = Vec::new();
        for call in &batches.calls {
            quotes.push(self.quote(call).await?);
        }
        Ok(ImportPlan {
            root: copy.root(),
            changed,
            skipped,
            removed,
            kept,
            blocks: Capacity::new(&reader.state)?.blocks_for(&quotes),
            fees: Quote::total_fee(&quotes),
            deposit: deposit.saturating_sub(reader.record.deposit),
            id,
            mode,
            leaves,
            batches,
        })
    }
}

/// Cuts `changes` into batches as large as the chain allows, and applies them to `copy`.
///
/// A batch expects no root: if it did, one change by another program would fail every batch after it.
async fn split(
    reader: &mut TrieReader<'_>,
    id: TrieId,
    copy: &mut MemoryTrie,
    mut changes: &[Change],
) -> Result<Batches> {
    let constants = runtime::constants().sum_trie();
    let max_changes = reader.state.constant(constants.max_batch_changes())? as usize;
    let limit = reader.state.constant(constants.max_batch_weight())?;
    let mut batches = Batches::default();
    let mut size = max_changes;
    while !changes.is_empty() {
        let (taken, rest) = changes.split_at(size.clamp(1, max_changes).min(changes.len()));
        let batch = Batch::new(taken.to_vec())?;
        let mut steps = Tally::default();
        let changeset = copy.head().apply::<Native>(copy, &mut steps, &batch)?;
        let weigh = |state: State| async move {
            let api = runtime::runtime_apis().sum_trie_api();
            state.call_api(api.batch_weight(taken.len() as u32, Static(with_slack(steps)))).await
        };
        let weight = reader.read(weigh).await?;

        let load = f64::max(
            weight.ref_time as f64 / limit.ref_time as f64,
            weight.proof_size as f64 / limit.proof_size as f64,
        );
        size = next_batch_len(taken.len(), load);
        // The pallet's integrity test shows that a single change always fits.
        if load <= 1.0 || taken.len() == 1 {
            copy.commit(changeset);
            batches.calls.push(calls::batch(id, taken, None, weight));
            batches.roots.push(copy.root());
            changes = rest;
        }
    }
    Ok(batches)
}

/// Leaves room for a trie that differs from the copy by a few leaves. What goes unused is refunded.
fn with_slack(steps: Tally) -> Tally {
    let more = |count: u64, least: u64| count + (count / 100).max(least);
    Tally {
        nodes: more(steps.nodes, 32),
        reads: more(steps.reads, 4),
        writes: more(steps.writes, 4),
    }
}
