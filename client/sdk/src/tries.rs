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
    rpc::Bytes,
    sender::Sender,
    state::{State, incompatible},
    stop::Stop,
};
use assay_sum_trie::{
    MAX_DEPTH, MemoryTrie, Native, PAGE_LEVELS, PageId, Path, Query, Root, Trie, Witness,
};
use codec::{DecodeAll, Encode};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;
use subxt::utils::Static;

const PAGES_PER_REQUEST: usize = 1000;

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

    /// A trie's root.
    pub async fn trie_root(&self, id: TrieId) -> Result<Root> {
        let answer = self.call_api(runtime::runtime_apis().sum_trie_api().root(id)).await?;
        Ok(self.or_refusal(answer)?.0)
    }

    /// Answers `query`, with a proof that has been checked against the root that came with it.
    pub async fn prove(&self, id: TrieId, query: Query) -> Result<Witness> {
        let call = runtime::runtime_apis().sum_trie_api().prove(id, Static(query));
        let answer = self.or_refusal(self.call_api(call).await?)?;
        let (Static(root), Static(claim)) = (answer.root, answer.claim);
        let proof = answer.proof.0.expand(root.format()).map_err(Error::unexpected)?;
        proof.verify::<Native>(&root, &claim).map_err(Error::unexpected)?;
        Ok(Witness { root, claim, proof })
    }

    /// A copy of a trie, with the pages that lie on `paths`. Those must be sorted.
    pub(crate) async fn partial_copy(
        &self,
        id: TrieId,
        trie: Trie,
        mut paths: Vec<Path>,
    ) -> Result<MemoryTrie> {
        let mut pages = HashMap::new();
        for depth in (0..MAX_DEPTH).step_by(PAGE_LEVELS) {
            let mut wanted: Vec<_> = paths.iter().map(|path| PageId::new(path, depth)).collect();
            wanted.dedup();
            for request in wanted.chunks(PAGES_PER_REQUEST) {
                pages.extend(self.pages(id, request).await?);
            }
            paths.retain(|path| pages.contains_key(&PageId::new(path, depth)));
        }
        Ok(MemoryTrie::from_pages(trie, pages))
    }

    /// Those of `wanted` that exist, in one request.
    async fn pages(&self, id: TrieId, wanted: &[PageId]) -> Result<Vec<(PageId, Vec<u8>)>> {
        #[derive(Deserialize)]
        struct Reply {
            changes: Vec<(Bytes, Option<Bytes>)>,
        }

        let item = runtime::storage().sum_trie().pages();
        let storage = self.block.storage();
        let entry = storage.entry(&item).map_err(|error| incompatible(&item, error))?;
        let mut by_key = HashMap::new();
        for page in wanted {
            // The metadata knows a page's id as a list of bytes.
            let key = entry.fetch_key((id, bytes_in(&page.encode())?));
            by_key.insert(key.map_err(|error| incompatible(&item, error))?, *page);
        }

        let keys: Vec<_> = by_key.keys().cloned().map(Bytes).collect();
        let params = [json!(keys), json!(self.hash())];
        let replies: Vec<Reply> = self.rpc.request("state_queryStorageAt", &params).await?;
        let mut pages = Vec::new();
        for (key, value) in replies.into_iter().flat_map(|reply| reply.changes) {
            if let (Some(page), Some(value)) = (by_key.get(&key.0), value) {
                pages.push((*page, bytes_in(&value.0)?));
            }
        }
        Ok(pages)
    }
}

fn bytes_in(mut encoded: &[u8]) -> Result<Vec<u8>> {
    Vec::decode_all(&mut encoded).map_err(Error::unexpected)
}

impl Sender {
    /// Destroys a trie, or finishes doing so, and gives the deposit that came back.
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
        let pages = self.own_trie(&state, id).await?.trie.footprint().pages;
        let per_step = state.constant(runtime::constants().sum_trie().max_destroy_pages())?;
        let step = calls::destroy_trie(id, per_step);
        let steps = pages.div_ceil(per_step.max(1).into()).max(1);

        let mut total: Balance = 0;
        self.submit_all((0..steps).map(|_| &step), stop, |outcome| {
            let Dismantled { refunded, pages_left, .. } = outcome.event()?;
            total = total.saturating_add(refunded);
            on_progress(pages.saturating_sub(pages_left), pages);
            Ok(())
        })
        .await?;
        Ok(total)
    }

    /// Checks ownership up front, since each of many transactions would pay to be refused.
    pub(crate) async fn own_trie(&self, state: &State, id: TrieId) -> Result<TrieRecord> {
        let record = state.trie(id).await?;
        if record.owner != self.account() {
            let message = format!("the signer does not own trie {id}");
            return Err(Refusal::by_sum_trie(TrieError::NotOwner, message).into());
        }
        Ok(record)
    }
}
