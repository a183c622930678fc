//! Sending calls, and reading their events, by name.

use super::calls::Call;
use crate::{Error, Result};
use assay_job::{JobId, Scheme};
use assay_sdk::{ImportMode, ImportPlan, ImportedBatch, NodeError, Receipt, Stop, TrieId};
use assay_sum_trie::Leaf;
use codec::Decode;

/// See [`assay_sdk::Sender`].
pub struct Sender<'a> {
    pub(super) chain: &'a assay_sdk::Chain,
    pub(super) inner: assay_sdk::Sender,
}

impl Sender<'_> {
    /// See [`assay_sdk::Sender::submit`].
    pub async fn submit(&mut self, call: &Call) -> Result<Outcome> {
        let metadata = self.chain.latest().await?.metadata();
        let inner = self.inner.submit(&call.payload(&metadata)?).await?;
        Ok(Outcome { receipt: inner.receipt, inner })
    }

    /// See [`assay_sdk::Sender::wait_for_pending`].
    pub async fn settle(&self) -> Result<()> {
        Ok(self.inner.wait_for_pending().await?)
    }

    /// See [`assay_sdk::Sender::plan_import`].
    pub async fn plan_import(&self, id: TrieId, leaves: &[Leaf]) -> Result<ImportPlan> {
        Ok(self.inner.plan_import(id, leaves.into(), ImportMode::Merge).await?)
    }

    /// See [`assay_sdk::Sender::import`].
    pub async fn import(
        &mut self,
        plan: &ImportPlan,
        mut on_progress: impl FnMut(usize),
    ) -> Result<()> {
        let count = |batch: ImportedBatch| on_progress(batch.changed + batch.removed);
        let root = self.inner.import(plan, &Stop::default(), count).await;
        // Callers take success to mean that the trie has the plan's root.
        if root.map_err(Error::of_import)? != plan.root {
            return Err(Error::refused("UnexpectedRoot", "another program has changed the trie"));
        }
        Ok(())
    }

    /// See [`assay_sdk::Sender::destroy_trie`].
    pub async fn destroy_trie(
        &mut self,
        id: TrieId,
        on_progress: impl FnMut(u64, u64),
    ) -> Result<u128> {
        Ok(self.inner.destroy_trie(id, &Stop::default(), on_progress).await?)
    }

    /// See [`assay_sdk::Sender::affordable_batch`].
    pub async fn affordable_batch(
        &self,
        id: JobId,
        scheme: &Scheme,
        longest: usize,
    ) -> Result<(usize, u128)> {
        Ok(self.inner.affordable_batch(id, scheme, longest).await?)
    }

    /// See [`assay_sdk::Sender::clear_job`].
    pub async fn clear_job(&mut self, id: JobId) -> Result<u128> {
        Ok(self.inner.clear_job(id).await?)
    }
}

/// See [`assay_sdk::Outcome`].
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What it cost, and where it is.
    pub receipt: Receipt,
    inner: assay_sdk::Outcome,
}

impl Outcome {
    /// The leading fields of the first event called `name`, such as `SumTrie.Changed`.
    pub fn event<Fields: Decode>(&self, name: &str) -> Result<Fields> {
        let wanted = name.split_once('.');
        let mut events = self.inner.events()?.into_iter();
        let event = events.find(|event| wanted == Some((event.pallet_name(), event.event_name())));
        let event = event.ok_or_else(|| unexpected(format!("there is no {name} event")))?;
        Fields::decode(&mut event.field_bytes()).map_err(|error| unexpected(error.to_string()))
    }
}

fn unexpected(cause: String) -> Error {
    assay_sdk::Error::from(NodeError::UnexpectedAnswer(cause)).into()
}
