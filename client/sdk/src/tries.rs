//! The tries that the chain keeps.

use crate::{
    calls::{self, TrieId},
    error::{Error, Refusal, Result},
    generated::{
        AccountId, Balance,
        runtime::{
            self,
            runtime_types::pallet_sum_trie::record,
            sum_trie::{Error as TrieError, events::Dismantled},
        },
    },
    pipeline::Pipeline,
    sender::Sender,
    state::State,
    stop::Stop,
};
use assay_sum_trie::{Native, ProvenClaim, Query, Root};
use subxt::utils::Static;

/// All of a trie but its pages.
pub type TrieRecord = record::TrieRecord<AccountId, Balance>;

pub use record::Status as TrieStatus;

impl State {
    /// A trie's record.
    pub async fn trie(&self, id: TrieId) -> Result<TrieRecord> {
        let record = self.storage(runtime::storage().sum_trie().tries(), (id,)).await?;
        let unknown =
            || Refusal::by_sum_trie(TrieError::UnknownTrie, format!("there is no trie {id}"));
        Ok(record.ok_or_else(unknown)?)
    }

    /// Every trie, oldest first.
    pub async fn tries(&self) -> Result<Vec<(TrieId, TrieRecord)>> {
        self.entries(runtime::storage().sum_trie().tries()).await
    }

    /// A trie's root.
    pub async fn trie_root(&self, id: TrieId) -> Result<Root> {
        let answer = self.call_api(runtime::runtime_apis().sum_trie_api().root(id)).await?;
        Ok(self.or_refusal(answer)?.0)
    }

    /// Answers `query`, with a proof that has been checked against the root that came with it.
    pub async fn prove(&self, id: TrieId, query: Query) -> Result<ProvenClaim> {
        let call = runtime::runtime_apis().sum_trie_api().prove(id, Static(query));
        let answer = self.or_refusal(self.call_api(call).await?)?;
        let (Static(root), Static(claim)) = (answer.root, answer.claim);
        let proof = answer.proof.0.expand(root.format()).map_err(Error::unexpected)?;
        proof.verify::<Native>(&root, &claim).map_err(Error::unexpected)?;
        Ok(ProvenClaim { root, claim, proof })
    }
}

impl Sender {
    /// Destroys a trie, or finishes doing so, and returns the deposit that came back.
    ///
    /// `on_progress` is told the pages that are gone, and how many there were.
    pub async fn destroy_trie(
        &mut self,
        id: TrieId,
        stop: &Stop,
        mut on_progress: impl FnMut(u64, u64),
    ) -> Result<Balance> {
        self.wait_for_pending().await?;
        let state = self.chain.latest().await?;
        let record = state.trie(id).await?;
        self.ensure_owner(id, &record)?;
        let pages = record.trie.footprint().pages;
        let per_step = state.constant(runtime::constants().sum_trie().max_destroy_pages())?;
        let steps = pages.div_ceil(per_step.max(1).into()).max(1);
        let steps = vec![calls::destroy_trie(id, per_step); steps as usize];

        let mut total: Balance = 0;
        let mut pipeline = Pipeline::new(self, &steps, stop).await?;
        while let Some(step) = pipeline.next(self).await? {
            match step.outcome.and_then(|outcome| outcome.event()) {
                Ok(Dismantled { refunded, pages_left, .. }) => {
                    total = total.saturating_add(refunded);
                    on_progress(pages.saturating_sub(pages_left), pages);
                }
                Err(error) => pipeline.fail(error),
            }
        }
        self.wait_for_pending().await?;
        Ok(total)
    }

    /// Checks ownership up front, since each of many transactions would pay to be rejected.
    pub(crate) fn ensure_owner(&self, id: TrieId, record: &TrieRecord) -> Result<()> {
        if record.owner != self.account() {
            let message = format!("the signer does not own trie {id}");
            return Err(Refusal::by_sum_trie(TrieError::NotOwner, message).into());
        }
        Ok(())
    }
}

pub(crate) fn ensure_open(id: TrieId, status: TrieStatus) -> Result<()> {
    let (error, words) = match status {
        TrieStatus::Open => return Ok(()),
        TrieStatus::Sealed => (TrieError::Sealed, "sealed"),
        TrieStatus::BeingDestroyed => (TrieError::BeingDestroyed, "being destroyed"),
    };
    Err(Refusal::by_sum_trie(error, format!("trie {id} is {words}")).into())
}
