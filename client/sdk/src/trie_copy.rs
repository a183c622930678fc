//! Copies a trie from the chain, also from a node that prunes the block at which the copy began.

use crate::{
    calls::TrieId,
    chain::{Chain, KEYS_PER_REQUEST},
    error::{Error, NodeError, Result},
    generated::runtime,
    state::{State, incompatible},
    tries::TrieRecord,
};
use assay_sum_trie::{MAX_DEPTH, MemoryTrie, PAGE_LEVELS, PageId, Path};
use codec::{DecodeAll, Encode};
use std::collections::HashMap;

const MAX_MOVES_PER_READ: usize = 16;
/// In a storage key, a page's id follows this much of its hash.
const PAGE_HASH_LEN: usize = 16;

/// Reads the chain as long as one trie stays as it is.
pub struct TrieReader<'a> {
    chain: &'a Chain,
    id: TrieId,
    pub record: TrieRecord,
    pub state: State,
}

impl<'a> TrieReader<'a> {
    pub async fn new(chain: &'a Chain, id: TrieId) -> Result<Self> {
        let read = |state: State| async move {
            Ok(Self { chain, id, record: state.trie(id).await?, state })
        };
        chain.read(chain.wait, read).await
    }

    /// Runs `read`. Once its block is pruned, a later one with the same trie serves as well.
    pub async fn read<T, F>(&mut self, read: impl Fn(State) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        for _ in 0..MAX_MOVES_PER_READ {
            match read(self.state.clone()).await {
                Err(Error::Node(NodeError::StatePruned)) => {}
                result => return result,
            }
            let later = Self::new(self.chain, self.id).await?;
            if later.record != self.record {
                break;
            }
            self.state = later.state;
        }
        Err(NodeError::StatePruned.into())
    }

    /// A copy with the pages that lie on `paths`, which must be sorted.
    pub async fn copy_along(&mut self, mut paths: Vec<Path>) -> Result<MemoryTrie> {
        let id = self.id;
        let mut pages = HashMap::new();
        for depth in (0..MAX_DEPTH).step_by(PAGE_LEVELS) {
            let mut wanted: Vec<_> = paths.iter().map(|path| PageId::new(path, depth)).collect();
            wanted.dedup();
            for request in wanted.chunks(KEYS_PER_REQUEST as usize) {
                pages.extend(self.read(|state| state.pages(id, request)).await?);
            }
            paths.retain(|path| pages.contains_key(&PageId::new(path, depth)));
        }
        Ok(MemoryTrie::from_pages(self.record.trie.0, pages))
    }

    /// A copy with every page.
    pub async fn copy_all(&mut self) -> Result<MemoryTrie> {
        let id = self.id;
        let mut pages = Vec::new();
        let mut last = None;
        loop {
            let listed = self.read(|state| state.page_ids(id, last)).await?;
            if listed.is_empty() {
                break;
            }
            pages.extend(self.read(|state| state.pages(id, &listed)).await?);
            last = listed.last().copied();
        }
        if pages.len() as u64 != self.record.trie.footprint().pages {
            return Err(Error::unexpected("it lists another number of pages than the trie has"));
        }
        Ok(MemoryTrie::from_pages(self.record.trie.0, pages))
    }
}

impl State {
    /// The ids of some pages that the node keeps after `last`.
    async fn page_ids(self, id: TrieId, last: Option<PageId>) -> Result<Vec<PageId>> {
        let item = runtime::storage().sum_trie().pages();
        let entry = self.block.storage().entry(&item);
        let prefix = entry.and_then(|entry| entry.iter_key((id,)));
        let prefix = prefix.map_err(|error| incompatible(&item, error))?;
        let id_start = prefix.len() + PAGE_HASH_LEN;
        let last = self.page_keys(id, last.as_slice())?.pop();

        let count = KEYS_PER_REQUEST;
        let at = Some(self.hash());
        let request = self.rpc.methods.state_get_keys_paged(&prefix, count, last.as_deref(), at);
        let keys = self.rpc.answer(request).await?;
        keys.iter().map(|key| decode(key.get(id_start..).unwrap_or_default())).collect()
    }

    /// The `wanted` pages that exist, in one request.
    async fn pages(self, id: TrieId, wanted: &[PageId]) -> Result<Vec<(PageId, Vec<u8>)>> {
        let keys = self.page_keys(id, wanted)?;
        let by_key: HashMap<_, _> = keys.iter().zip(wanted).collect();
        let slices = keys.iter().map(Vec::as_slice).collect::<Vec<_>>();
        let request = self.rpc.methods.state_query_storage_at(slices, Some(self.hash()));
        let replies = self.rpc.answer(request).await?;
        let mut pages = Vec::new();
        for (key, value) in replies.into_iter().flat_map(|reply| reply.changes) {
            if let (Some(page), Some(value)) = (by_key.get(&key.0), value) {
                pages.push((**page, decode(&value.0)?));
            }
        }
        Ok(pages)
    }

    fn page_keys(&self, id: TrieId, pages: &[PageId]) -> Result<Vec<Vec<u8>>> {
        let item = runtime::storage().sum_trie().pages();
        let storage = self.block.storage();
        let entry = storage.entry(&item).map_err(|error| incompatible(&item, error))?;
        let key_of = |page: &PageId| {
            // The metadata knows a page's id as a list of bytes.
            let key = entry.fetch_key((id, decode(&page.encode())?));
            key.map_err(|error| incompatible(&item, error))
        };
        pages.iter().map(key_of).collect()
    }
}

fn decode<T: DecodeAll>(mut encoded: &[u8]) -> Result<T> {
    T::decode_all(&mut encoded).map_err(Error::unexpected)
}
