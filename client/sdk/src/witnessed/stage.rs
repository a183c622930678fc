//! Cuts changes into batches as large as the chain allows, each with its witness.

use crate::{
    calls::{self, Call, TrieId},
    error::{Error, Result},
    generated::{
        Balance,
        runtime::{self, sum_trie::calls::BatchWitnessed},
    },
    room::{Capacity, next_batch_len},
    sender::{Quote, Sender},
};
use assay_store::Store;
use assay_sum_trie::{Batch, Change, MultiproofError};

/// A call takes more of a block than its quote shows, for its extensions and for being decoded.
const MOST_OF_A_TRANSACTION: f64 = 0.75;

/// Batches that a store has taken, and not yet committed.
pub struct Staged {
    pub calls: Vec<Call<BatchWitnessed>>,
    pub blocks: u64,
    pub fees: Balance,
}

impl Sender {
    pub(super) async fn stage(
        &self,
        id: TrieId,
        store: &mut Store,
        mut changes: &[Change],
    ) -> Result<Staged> {
        let state = self.chain.best().await?;
        let capacity = Capacity::new(&state)?;
        let constants = runtime::constants().sum_trie();
        let max_changes = state.constant(constants.max_batch_changes())? as usize;
        let max_len = f64::from(state.constant(constants.max_witness_length())?);
        let max_steps = f64::from(state.constant(constants.max_witness_steps())?);

        let mut calls = Vec::new();
        let mut quotes = Vec::new();
        let mut size = max_changes;
        while !changes.is_empty() {
            let (taken, rest) = changes.split_at(size.clamp(1, max_changes).min(changes.len()));
            let batch = Batch::new(taken.to_vec())?;
            let witness = store.multiproof(&batch)?;
            let (_, steps) = witness.rehearse(&batch).map_err(of_own_witness)?;
            let mut load = f64::max(witness.nodes.len() as f64 / max_len, steps as f64 / max_steps);
            // A node cannot even price a call that is past the pallet's limits. One change never is.
            if load <= 1.0 || taken.len() == 1 {
                let call = calls::batch_witnessed(id, taken, witness, steps as u32);
                let quote = self.quote(&call).await?;
                load = load.max(capacity.share_of(&quote) / MOST_OF_A_TRANSACTION);
                if load <= 1.0 || taken.len() == 1 {
                    store.apply_with_undo(&batch)?;
                    calls.push(call);
                    quotes.push(quote);
                    changes = rest;
                }
            }
            size = next_batch_len(taken.len(), load);
        }
        Ok(Staged { calls, blocks: capacity.blocks_for(&quotes), fees: Quote::total_fee(&quotes) })
    }
}

/// A sound store's witness can fail only for its batch.
fn of_own_witness(error: MultiproofError) -> Error {
    match error {
        MultiproofError::Trie(refusal) => refusal.into(),
        _ => assay_store::Error::Damaged.into(),
    }
}
