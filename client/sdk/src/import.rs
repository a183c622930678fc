//! Merges many leaves into a trie on chain.
//!
//! The whole import is first played on a local copy of the pages that it touches. That finds the leaves
//! which are there already, and gives each batch its exact weight and the root that it must end at.

use crate::{
    calls::{self, Call, TrieId},
    error::{Refusal, Result},
    generated::{
        Balance,
        runtime::{self, sum_trie::Error as TrieError},
    },
    sender::{Quote, Sender},
    state::State,
    stop::Stop,
    tries::TrieStatus,
};
use assay_sum_trie::{Batch, Change, Leaf, MemoryTrie, Native, Root, Tally};
use subxt::utils::Static;

type BatchCall = Call<runtime::sum_trie::calls::Batch>;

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
    pub fees: Balance,
    /// The deposit that will be held on top of today's.
    pub deposit: Balance,
    batches: Vec<BatchCall>,
}

impl Sender {
    /// Works out the import of `leaves`, which are sorted by path and distinct.
    pub async fn plan_import(&self, id: TrieId, leaves: &[Leaf]) -> Result<ImportPlan> {
        // An interrupted import may have left batches in the pool.
        self.wait_for_pending().await?;
        let state = self.chain.latest().await?;
        let record = self.own_trie(&state, id).await?;
        ensure_open(id, record.status)?;

        let paths = leaves.iter().map(|leaf| leaf.path).collect();
        let mut copy = state.partial_copy(id, record.trie.0, paths).await?;
        let changes = missing_from(&copy, leaves)?;
        let batches = split(&state, id, &mut copy, &changes).await?;
        let footprint = Static(copy.head().footprint());
        let query = runtime::runtime_apis().sum_trie_api().deposit_for(footprint);
        let deposit = state.call_api(query).await?;

        let mut fees: Balance = 0;
        let mut blocks = BlockCounter::new(&state)?;
        for batch in &batches {
            let quote = self.quote(batch).await?;
            fees = fees.saturating_add(quote.fee);
            blocks.add(&quote);
        }
        Ok(ImportPlan {
            root: copy.root(),
            changed: changes.len(),
            skipped: leaves.len() - changes.len(),
            blocks: blocks.count,
            fees,
            deposit: deposit.saturating_sub(record.deposit),
            batches,
        })
    }

    /// Sends the batches of `plan`, telling `on_progress` how many leaves each one brought in.
    ///
    /// After a failure or a `stop`, a new plan carries on from what has arrived.
    pub async fn import(
        &mut self,
        plan: &ImportPlan,
        stop: &Stop,
        mut on_progress: impl FnMut(usize),
    ) -> Result<()> {
        let free = self.chain.latest().await?.free_balance(self.account()).await?;
        let needed = plan.fees.saturating_add(plan.deposit);
        if free < needed {
            let message = format!(
                "the import needs {needed} for fees and deposit, and the signer has {free}"
            );
            return Err(Refusal::by_sum_trie(TrieError::InsufficientDeposit, message).into());
        }
        let mut sizes = plan.batches.iter().map(|batch| batch.call_data().changes.len());
        let report = |_| {
            on_progress(sizes.next().unwrap_or(0));
            Ok(())
        };
        self.submit_all(&plan.batches, stop, report).await
    }
}

fn ensure_open(id: TrieId, status: TrieStatus) -> Result<(), Refusal> {
    let (error, words) = match status {
        TrieStatus::Open => return Ok(()),
        TrieStatus::Sealed => (TrieError::Sealed, "sealed"),
        TrieStatus::BeingDestroyed => (TrieError::BeingDestroyed, "being destroyed"),
    };
    Err(Refusal::by_sum_trie(error, format!("trie {id} is {words}")))
}

/// The changes that bring `leaves` in. Those that lower a weight come first, so that no sum on the way
/// is larger than both the first and the last.
fn missing_from(copy: &MemoryTrie, leaves: &[Leaf]) -> Result<Vec<Change>> {
    let mut lowering = Vec::new();
    let mut others = Vec::new();
    for leaf in leaves {
        match copy.get(&leaf.path)? {
            Some(old) if old == *leaf => {}
            Some(old) if old.weight > leaf.weight => lowering.push(Change::Set(*leaf)),
            _ => others.push(Change::Set(*leaf)),
        }
    }
    lowering.append(&mut others);
    Ok(lowering)
}

/// Cuts `changes` into batches as large as the chain allows, and applies them to `copy`.
async fn split(
    state: &State,
    id: TrieId,
    copy: &mut MemoryTrie,
    mut changes: &[Change],
) -> Result<Vec<BatchCall>> {
    let constants = runtime::constants().sum_trie();
    let max_changes = state.constant(constants.max_batch_changes())? as usize;
    let limit = state.constant(constants.max_batch_weight())?;
    let mut batches = Vec::new();
    let mut size = max_changes;
    while !changes.is_empty() {
        let (taken, rest) = changes.split_at(size.clamp(1, max_changes).min(changes.len()));
        let batch = Batch::new(taken.to_vec())?;
        let mut steps = Tally::default();
        let changeset = copy.head().apply::<Native>(copy, &mut steps, &batch)?;
        let api = runtime::runtime_apis().sum_trie_api();
        let weight = state.call_api(api.batch_weight(taken.len() as u32, Static(steps))).await?;

        let load = f64::max(
            weight.ref_time as f64 / limit.ref_time as f64,
            weight.proof_size as f64 / limit.proof_size as f64,
        );
        // Aim a little under the limit, so that the next batch is likely to fit at the first try.
        size = (taken.len() as f64 * 0.95 / load) as usize;
        // The pallet's integrity test shows that a single change always fits.
        if load <= 1.0 || taken.len() == 1 {
            copy.commit(changeset);
            batches.push(calls::batch(id, taken, Some(copy.root()), weight));
            changes = rest;
        }
    }
    Ok(batches)
}

/// Some of a block's time and length.
#[derive(Clone, Copy, Default)]
struct Room {
    time: u64,
    bytes: usize,
}

/// Counts the blocks that transactions fill, taken in order.
struct BlockCounter {
    count: u64,
    base_time: u64,
    /// What a block has for normal calls.
    capacity: Room,
    /// What the last block has left of that.
    left: Room,
}

impl BlockCounter {
    fn new(state: &State) -> Result<Self> {
        let weights = state.constant(runtime::constants().system().block_weights())?;
        let length = state.constant(runtime::constants().system().block_length())?;
        let normal = weights.per_class.normal;
        let time = normal.max_total.unwrap_or(weights.max_block).ref_time;
        Ok(Self {
            count: 0,
            base_time: normal.base_extrinsic.ref_time,
            capacity: Room { time, bytes: length.max.normal as usize },
            left: Room::default(),
        })
    }

    fn add(&mut self, transaction: &Quote) {
        let time = transaction.weight.ref_time.saturating_add(self.base_time);
        if time > self.left.time || transaction.len > self.left.bytes {
            self.count += 1;
            self.left = self.capacity;
        }
        self.left.time = self.left.time.saturating_sub(time);
        self.left.bytes = self.left.bytes.saturating_sub(transaction.len);
    }
}
