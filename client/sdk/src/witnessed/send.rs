//! Changes a witnessed trie. The store commits each batch before it is sent, with the way back.

use super::stage::Staged;
use crate::{
    calls::{Call, TrieId},
    error::{Error, Refusal, Result},
    generated::{
        Balance,
        runtime::sum_trie::{Error as TrieError, calls::BatchWitnessed},
    },
    import::ImportedBatch,
    outcome::Outcome,
    sender::Sender,
    stop::Stop,
    tries::ensure_open,
};
use assay_store::{Difference, ImportMode, Store};
use assay_sum_trie::{Change, Digest, Leaf, Native, Root, root_of};
use std::future::ready;

/// An import into a witnessed trie that is worked out, but neither committed nor sent.
#[non_exhaustive]
pub struct WitnessedImport<'a> {
    /// The trie's root afterwards.
    pub root: Root,
    /// What it changes.
    pub difference: Difference,
    /// The blocks that the batches fill, if nothing else competes for them.
    pub blocks: u64,
    /// The most that the fees come to at today's prices. They rise while blocks are full.
    pub fees: Balance,
    id: TrieId,
    store: &'a mut Store,
    calls: Vec<Call<BatchWitnessed>>,
}

impl Sender {
    /// Makes one change to a witnessed trie and to its store, and waits for its block.
    pub async fn change_witnessed(
        &mut self,
        id: TrieId,
        store: &mut Store,
        change: Change,
    ) -> Result<Outcome> {
        self.open_witnessed(id).await?;
        self.chain.bring_in_step(id, store, || {}).await?;
        let Staged { calls, .. } = self.stage(id, store, &[change]).await?;
        store.commit()?;
        let outcome = self.submit(&calls[0]).await;
        let may_yet_land = matches!(outcome, Err(Error::Unconfirmed { .. }));
        if !may_yet_land {
            // If this fails the next sync does its work, and the caller must still learn of the transaction.
            let _ = self.chain.sync_store(id, store, || {}).await;
        }
        outcome
    }

    /// Works out the import of `leaves`, which are sorted by path and distinct, into a witnessed trie.
    pub async fn plan_witnessed_import<'a>(
        &self,
        id: TrieId,
        store: &'a mut Store,
        leaves: &[Leaf],
        mode: ImportMode,
    ) -> Result<WitnessedImport<'a>> {
        let is_trie_empty = self.open_witnessed(id).await?.digest() == Digest::EMPTY;
        let is_new = is_trie_empty && store.link().is_none();
        // A store that was built from this very file loses nothing by starting again with the trie.
        if is_new && store.root() == root_of::<Native>(store.format(), leaves)? {
            store.apply_all(leaves.iter().map(|leaf| Change::Remove(leaf.path)))?;
        }
        self.chain.bring_in_step(id, store, || {}).await?;

        let difference = store.difference(leaves, mode)?;
        let Staged { calls, blocks, fees } = self.stage(id, store, &difference.changes).await?;
        Ok(WitnessedImport { root: store.root(), difference, blocks, fees, id, store, calls })
    }

    /// Carries out `plan`. After a failure or a `stop`, a new plan carries on.
    pub async fn import_witnessed(
        &mut self,
        plan: WitnessedImport<'_>,
        stop: &Stop,
        on_batch: impl FnMut(ImportedBatch),
    ) -> Result<Root> {
        let WitnessedImport { root, fees, id, store, calls, .. } = plan;
        self.ensure_funds(fees).await?;
        store.commit()?;
        // Had a batch failed, the next one would fail too, and the root afterwards would show it.
        let has_succeeded = |_| ready(Ok(true));
        let sent =
            self.send_batches(&calls, |call| &call.changes, has_succeeded, stop, on_batch).await;
        let synced = async {
            self.wait_for_pending().await?;
            self.chain.sync_store(id, store, || {}).await
        };
        let synced = synced.await;
        if synced.is_ok() && store.root() == root {
            return Ok(root);
        }
        sent.and(synced)?;
        let message = "the trie's root is not the planned one, so another program is changing it";
        Err(Refusal::by_sum_trie(TrieError::StaleWitness, message).into())
    }

    /// The root of a witnessed trie that this account may change, once the pool has none of its batches.
    async fn open_witnessed(&self, id: TrieId) -> Result<Root> {
        self.wait_for_pending().await?;
        let record = self.chain.best().await?.witnessed_trie(id).await?;
        self.ensure_owner(id, &record)?;
        ensure_open(id, record.status)?;
        Ok(record.trie.root::<Native>())
    }
}
