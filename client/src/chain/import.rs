//! Merges many leaves into a trie on chain.
//!
//! The whole import is first played on a local copy of the pages that it touches. That finds the leaves
//! which are there already, and gives each batch its exact weight and the root that it must end at.

use super::{
    Sender, State, Status, TrieId,
    calls::{self, Call, Weight},
};
use crate::{Error, Result};
use assay_sum_trie::{Batch, Change, Leaf, MemoryTrie, Native, Root, Tally};
use codec::Decode;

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
    /// The blocks that the batches fill, if nothing else competes for them.
    pub blocks: u64,
    /// The fees at today's prices. They rise while blocks are full.
    pub fees: u128,
    /// The deposit that will be held on top of today's.
    pub deposit: u128,
    /// Each batch, with its number of leaves.
    batches: Vec<(Call, usize)>,
}

impl Sender<'_> {
    /// Works out the import of `leaves`, which are sorted by path and distinct.
    pub async fn plan_import(&self, id: TrieId, leaves: &[Leaf]) -> Result<ImportPlan> {
        // An interrupted import may have left batches in the pool.
        self.settle().await?;
        let state = self.chain.latest().await?;
        let record = self.own_trie(state, id).await?;
        match record.status {
            Status::Open => {}
            Status::Sealed => return Err(Error::refused("Sealed", format!("trie {id} is sealed"))),
            Status::BeingDestroyed => {
                return Err(Error::refused(
                    "BeingDestroyed",
                    format!("trie {id} is being destroyed"),
                ));
            }
        }

        let mut mirror =
            state.mirror(id, record.trie, leaves.iter().map(|leaf| leaf.path).collect()).await?;
        let changes = missing_from(&mirror, leaves)?;
        let batches = split(state, id, &mut mirror, &changes).await?;
        let deposit: u128 = state.ask("SumTrieApi_deposit_for", mirror.head().footprint()).await?;

        let (mut fees, mut blocks) = (0_u128, BlockCounter::new(state).await?);
        for (call, _) in &batches {
            let (fee, weight, len) = self.price(call).await?;
            fees = fees.saturating_add(fee);
            blocks.add(weight.ref_time, len as u64);
        }
        Ok(ImportPlan {
            root: mirror.root(),
            changed: changes.len(),
            skipped: leaves.len() - changes.len(),
            blocks: blocks.count,
            fees,
            deposit: deposit.saturating_sub(record.deposit),
            batches,
        })
    }

    /// Sends the batches of `plan`, telling `on_progress` how many leaves each one brought in.
    pub async fn import(
        &mut self,
        plan: &ImportPlan,
        mut on_progress: impl FnMut(usize),
    ) -> Result<()> {
        let free = self.chain.latest().await?.free_balance(self.signer.account()).await?;
        let needed = plan.fees.saturating_add(plan.deposit);
        if free < needed {
            let cause = format!(
                "the import needs {needed} for fees and deposit, and the signer has {free}"
            );
            return Err(Error::refused("InsufficientDeposit", cause));
        }
        let mut sizes = plan.batches.iter().map(|(_, leaves)| *leaves);
        let sent = self.submit_all(plan.batches.iter().map(|(call, _)| call), |_| {
            on_progress(sizes.next().unwrap_or(0));
            Ok(())
        });
        sent.await.map_err(|error| error.advising("run the import again to carry on"))
    }
}

/// The changes that bring `leaves` in. Those that lower a weight come first, so that no sum on the way
/// is larger than both the first and the last.
fn missing_from(mirror: &MemoryTrie, leaves: &[Leaf]) -> Result<Vec<Change>> {
    let (mut lowering, mut others) = (Vec::new(), Vec::new());
    for leaf in leaves {
        match mirror.get(&leaf.path)? {
            Some(old) if old == *leaf => {}
            Some(old) if old.weight > leaf.weight => lowering.push(Change::Set(*leaf)),
            _ => others.push(Change::Set(*leaf)),
        }
    }
    lowering.append(&mut others);
    Ok(lowering)
}

/// Cuts `changes` into batches as large as the chain allows, and applies them to `mirror`.
async fn split(
    state: State<'_>,
    id: TrieId,
    mirror: &mut MemoryTrie,
    mut changes: &[Change],
) -> Result<Vec<(Call, usize)>> {
    let max_changes = state.constant::<u32>("SumTrie", "MaxBatchChanges").await? as usize;
    let limit: Weight = state.constant("SumTrie", "MaxBatchWeight").await?;
    let (mut batches, mut size) = (Vec::new(), max_changes);
    while !changes.is_empty() {
        let (taken, rest) = changes.split_at(size.clamp(1, max_changes).min(changes.len()));
        let mut steps = Tally::default();
        let changeset =
            mirror.head().apply::<Native>(mirror, &mut steps, &Batch::new(taken.to_vec())?)?;
        let weight: Weight =
            state.ask("SumTrieApi_batch_weight", (taken.len() as u32, steps)).await?;

        let load = f64::max(
            weight.ref_time as f64 / limit.ref_time as f64,
            weight.proof_size as f64 / limit.proof_size as f64,
        );
        // Aim a little under the limit, so that the next batch is likely to fit at the first try.
        size = (taken.len() as f64 * 0.95 / load) as usize;
        // The pallet's integrity test shows that a single change always fits.
        if load <= 1.0 || taken.len() == 1 {
            mirror.commit(changeset);
            batches.push((calls::batch(id, taken, Some(mirror.root()), weight), taken.len()));
            changes = rest;
        }
    }
    Ok(batches)
}

/// Counts the blocks that transactions fill, taken in order.
struct BlockCounter {
    count: u64,
    base_time: u64,
    /// The time and the bytes that a block has for normal calls, and that the last block has left.
    capacity: (u64, u64),
    left: (u64, u64),
}

impl BlockCounter {
    async fn new(state: State<'_>) -> Result<Self> {
        /// The start of `frame_system`'s `BlockWeights`, up to the limits of the normal class.
        #[derive(Decode)]
        struct BlockWeights {
            _base_block: Weight,
            max_block: Weight,
            base_extrinsic: Weight,
            _max_extrinsic: Option<Weight>,
            max_total: Option<Weight>,
        }

        let weights: BlockWeights = state.constant("System", "BlockWeights").await?;
        let bytes: u32 = state.constant("System", "BlockLength").await?;
        let capacity = (weights.max_total.unwrap_or(weights.max_block).ref_time, bytes.into());
        Ok(Self { count: 0, base_time: weights.base_extrinsic.ref_time, capacity, left: (0, 0) })
    }

    fn add(&mut self, time: u64, bytes: u64) {
        let time = time.saturating_add(self.base_time);
        if time > self.left.0 || bytes > self.left.1 {
            self.count += 1;
            self.left = self.capacity;
        }
        self.left = (self.left.0.saturating_sub(time), self.left.1.saturating_sub(bytes));
    }
}
