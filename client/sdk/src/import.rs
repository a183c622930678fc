//! Sends an import, and plans it again when the chain turns out otherwise than planned.

use crate::{
    calls::{Call, TrieId},
    chain::{Chain, Wait},
    error::{Error, NodeError, Refusal, Rejection, Result},
    generated::{
        Balance,
        runtime::{self, sum_trie::Error as TrieError},
    },
    import_plan::{Batches, ImportPlan},
    pipeline::{Landed, Pipeline},
    sender::Sender,
    state::State,
    stop::Stop,
};
use assay_sum_trie::{Change, Root};
use subxt::{ext::scale_encode::EncodeAsFields, utils::Static};

/// Each plan can cost a block's batches in vain.
const MAX_PLANS: usize = 5;

/// A batch of an import that has reached a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportedBatch {
    /// The leaves that it set: none, if it failed.
    pub changed: usize,
    /// The leaves that it removed, likewise.
    pub removed: usize,
    /// Its fee. If the node did not tell how it ended, this is the most that it can have been.
    pub fee: Balance,
}

impl ImportedBatch {
    pub(crate) fn new(changes: &[Static<Change>], fee: Balance) -> Self {
        let removed = changes.iter().filter(|change| matches!(change.0, Change::Remove(_))).count();
        Self { changed: changes.len() - removed, removed, fee }
    }
}

/// A trie that holds all of an import's leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// Its root.
    pub root: Root,
    /// The leaves that it has besides those of the import.
    pub kept: usize,
}

impl Sender {
    /// Carries out `plan`. After a failure or a `stop`, a new plan carries on.
    ///
    /// If another program changes the trie meanwhile, the result is as if that change had come before the import.
    /// It then differs from the plan's.
    pub async fn import(
        &mut self,
        plan: &ImportPlan,
        stop: &Stop,
        mut on_batch: impl FnMut(ImportedBatch),
    ) -> Result<Imported> {
        let mut later_plan = None;
        for plans in 1..=MAX_PLANS {
            let plan = later_plan.as_ref().unwrap_or(plan);
            self.ensure_funds(plan.fees.saturating_add(plan.deposit)).await?;
            let Batches { calls, roots } = &plan.batches;
            let chain = self.chain.clone();
            let has_succeeded = |index: usize| {
                let chain = &chain;
                async move {
                    Ok(roots[index..].contains(&root_of(chain, plan.id, Wait::InBlock).await?))
                }
            };
            let sent =
                self.send_batches(calls, |call| &call.changes, has_succeeded, stop, &mut on_batch);
            let is_all_sent = match sent.await {
                Ok(()) => true,
                Err(error) if needs_new_plan(&error) && plans < MAX_PLANS => false,
                Err(error) => return Err(error),
            };
            self.wait_for_pending().await?;
            if root_of(&self.chain, plan.id, self.chain.wait).await? == plan.root {
                return Ok(Imported { root: plan.root, kept: plan.kept });
            }

            let next = self.plan_import(plan.id, plan.leaves.clone(), plan.mode).await?;
            match next.batches.calls.len() {
                0 => return Ok(Imported { root: next.root, kept: next.kept }),
                // Two imports would undo each other's work, and pay for it each time.
                2.. if is_all_sent => break,
                _ => later_plan = Some(next),
            }
        }
        let message = "another program keeps changing the leaves of the import";
        Err(Refusal::by_sum_trie(TrieError::UnexpectedRoot, message).into())
    }

    pub(crate) async fn ensure_funds(&self, needed: Balance) -> Result<()> {
        let account = self.account();
        let read = |state: State| async move { state.funds(account).await };
        let free = self.chain.read(Wait::InBlock, read).await?.free;
        if free < needed {
            let [needed, free] = [needed, free].map(|amount| self.chain.show(amount));
            let message = format!(
                "the import needs {needed} for fees and deposit, and the signer has {free}"
            );
            return Err(Refusal::by_sum_trie(TrieError::InsufficientDeposit, message).into());
        }
        Ok(())
    }

    /// Sends `calls`, and reports each one that reaches a block.
    ///
    /// Where the node has pruned a block's events, `has_succeeded` says whether the call of that index did.
    pub(crate) async fn send_batches<
        Arguments: EncodeAsFields,
        Answer: Future<Output = Result<bool>>,
    >(
        &mut self,
        calls: &[Call<Arguments>],
        changes_of: fn(&Arguments) -> &[Static<Change>],
        has_succeeded: impl Fn(usize) -> Answer,
        stop: &Stop,
        mut on_batch: impl FnMut(ImportedBatch),
    ) -> Result<()> {
        let mut pipeline = Pipeline::new(self, calls, stop).await?;
        loop {
            let Landed { index, quote, outcome } = match pipeline.next(self).await {
                Ok(Some(landed)) => landed,
                Ok(None) => return Ok(()),
                Err(error) => {
                    // They land as soon as another extrinsic fills the gap before them.
                    for quote in pipeline.waiting() {
                        on_batch(ImportedBatch::new(&[], quote.fee));
                    }
                    return Err(error);
                }
            };
            let changes = changes_of(calls[index].call_data());
            let batch = match outcome {
                Ok(outcome) => ImportedBatch::new(changes, outcome.receipt.fee),
                Err(error) => match error.receipt().map(|receipt| receipt.fee) {
                    None if has_succeeded(index).await? => ImportedBatch::new(changes, quote.fee),
                    fee => {
                        pipeline.fail(error);
                        ImportedBatch::new(&[], fee.unwrap_or(quote.fee))
                    }
                },
            };
            on_batch(batch);
        }
    }
}

async fn root_of(chain: &Chain, id: TrieId, wait: Wait) -> Result<Root> {
    chain.read(wait, |state| async move { state.trie_root(id).await }).await
}

/// Whether a new plan may succeed, or tell better why none can.
fn needs_new_plan(error: &Error) -> bool {
    use runtime::runtime_types::pallet_sum_trie::pallet::Error::{LeafNotFound, OutOfWeight};
    matches!(error, Error::Rejected(Rejection::NonceTaken | Rejection::CannotPayFee))
        || matches!(error.node_error(), Some(NodeError::PoolFull | NodeError::StatePruned))
        || matches!(error.pallet_error(), Some(runtime::Error::SumTrie(LeafNotFound | OutOfWeight)))
}
