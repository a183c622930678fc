//! The tries that the chain keeps.

use super::{
    Sender, State, blake2_128_concat, calls, decode,
    outcome::refusal,
    rpc::{Bytes, unexpected},
    storage_prefix, twox_64_concat,
};
use crate::{Error, Result};
use assay_sum_trie::{
    CompactProof, MAX_DEPTH, MemoryTrie, Native, PAGE_LEVELS, PageId, Path, Query, Root, Trie,
    Witness,
};
use codec::{Decode, Encode, Input};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;

/// Names a trie.
pub type TrieId = u64;

/// What may still be done with a trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Decode)]
pub enum Status {
    /// It takes changes and gives proofs.
    #[codec(index = 0)]
    Open,
    /// It only gives proofs.
    #[codec(index = 1)]
    Sealed,
    /// It does neither.
    #[codec(index = 2)]
    BeingDestroyed,
}

/// All of a trie but its pages.
#[derive(Clone, Debug, PartialEq, Eq, Decode)]
#[non_exhaustive]
pub struct TrieRecord {
    /// The account that may change it.
    pub owner: [u8; 32],
    /// What is held from the owner for it.
    pub deposit: u128,
    /// What may still be done with it.
    pub status: Status,
    /// Its format, top node and footprint.
    pub trie: Trie,
}

/// A runtime API's `DispatchError`, left encoded for the metadata to explain.
struct EncodedError(Vec<u8>);

impl Decode for EncodedError {
    fn decode<I: Input>(input: &mut I) -> std::result::Result<Self, codec::Error> {
        Ok(Self(std::iter::from_fn(|| input.read_byte().ok()).collect()))
    }
}

impl State<'_> {
    /// A trie's record.
    pub async fn trie(&self, id: TrieId) -> Result<TrieRecord> {
        let key = [storage_prefix("SumTrie", "Tries"), twox_64_concat(id)].concat();
        self.storage(key)
            .await?
            .ok_or_else(|| Error::refused("UnknownTrie", format!("there is no trie {id}")))
    }

    /// A trie's root.
    pub async fn trie_root(&self, id: TrieId) -> Result<Root> {
        self.ask_fallibly("SumTrieApi_root", id).await
    }

    /// Answers `query`, with a proof that has been checked against the root that came with it.
    pub async fn prove(&self, id: TrieId, query: Query) -> Result<Witness> {
        let Witness::<CompactProof> { root, claim, proof } =
            self.ask_fallibly("SumTrieApi_prove", (id, query)).await?;
        let proof = proof.expand(root.format()).map_err(unexpected)?;
        proof.verify::<Native>(&root, &claim).map_err(unexpected)?;
        Ok(Witness { root, claim, proof })
    }

    /// A copy of a trie, with the pages that lie on `paths`. Those must be sorted.
    pub(super) async fn mirror(
        &self,
        id: TrieId,
        trie: Trie,
        mut paths: Vec<Path>,
    ) -> Result<MemoryTrie> {
        const PAGES_PER_REQUEST: usize = 1000;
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

    /// Those of `wanted` that exist.
    async fn pages(&self, id: TrieId, wanted: &[PageId]) -> Result<Vec<(PageId, Vec<u8>)>> {
        #[derive(Deserialize)]
        struct Reply {
            changes: Vec<(Bytes, Option<Bytes>)>,
        }

        let prefix = [storage_prefix("SumTrie", "Pages"), twox_64_concat(id)].concat();
        let by_key: HashMap<_, _> = wanted
            .iter()
            .map(|page| ([&prefix[..], &blake2_128_concat(page)].concat(), *page))
            .collect();
        let keys: Vec<_> = by_key.keys().cloned().map(Bytes).collect();
        let replies: Vec<Reply> = self
            .chain
            .rpc
            .request("state_queryStorageAt", &[json!(keys), json!(self.hash)])
            .await?;
        let found = replies.into_iter().flat_map(|reply| reply.changes);
        found
            .filter_map(|(key, value)| Some((*by_key.get(&key.0)?, value?)))
            .map(|(page, value)| Ok((page, decode(&value.0)?)))
            .collect()
    }

    async fn ask_fallibly<T: Decode>(&self, method: &str, arguments: impl Encode) -> Result<T> {
        match self.ask::<std::result::Result<T, EncodedError>>(method, arguments).await? {
            Ok(answer) => Ok(answer),
            Err(error) => Err(refusal(&error.0, &self.view().await?.metadata())),
        }
    }
}

impl Sender<'_> {
    /// Destroys a trie, or finishes doing so, and gives the deposit that came back.
    ///
    /// `on_progress` is told the pages that are gone, and how many there were.
    pub async fn destroy_trie(
        &mut self,
        id: TrieId,
        mut on_progress: impl FnMut(u64, u64),
    ) -> Result<u128> {
        self.settle().await?;
        let state = self.chain.latest().await?;
        let pages = self.own_trie(state, id).await?.trie.footprint().pages;
        let per_step: u32 = state.constant("SumTrie", "MaxDestroyPages").await?;
        let step = calls::destroy_trie(id, per_step);
        let steps = pages.div_ceil(per_step.max(1).into()).max(1);

        let mut total = 0_u128;
        self.submit_all((0..steps).map(|_| &step), |outcome| {
            let (_id, refunded, pages_left): (TrieId, u128, u64) =
                outcome.event("SumTrie.Dismantled")?;
            total = total.saturating_add(refunded);
            on_progress(pages.saturating_sub(pages_left), pages);
            Ok(())
        })
        .await?;
        Ok(total)
    }

    /// Checks ownership up front, since each of many transactions would pay to be refused.
    pub(super) async fn own_trie(&self, state: State<'_>, id: TrieId) -> Result<TrieRecord> {
        let record = state.trie(id).await?;
        if record.owner != self.signer.account() {
            return Err(Error::refused("NotOwner", format!("the signer does not own trie {id}")));
        }
        Ok(record)
    }
}
