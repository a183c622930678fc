//! Brings a store to the root that the chain has.

use super::replay::replay;
use crate::{
    calls::TrieId,
    chain::{Chain, Wait},
    error::{Error, Refusal, Result},
    generated::runtime::{self, sum_trie::Error as TrieError},
    state::State,
    tries::TrieRecord,
};
use assay_store::{Link, Store};
use assay_sum_trie::{Native, Root};
use std::path::Path;

impl State {
    /// The record of a trie that is witnessed.
    pub async fn witnessed_trie(&self, id: TrieId) -> Result<TrieRecord> {
        let record = self.trie(id).await?;
        if !record.trie.is_witnessed() {
            let message = format!("trie {id} is kept on chain, and needs no store");
            return Err(Refusal::by_sum_trie(TrieError::NotWitnessed, message).into());
        }
        Ok(record)
    }
}

impl Chain {
    /// Brings `store` to the root that a witnessed trie has in the best block, and commits it.
    ///
    /// Batches that the chain never took are undone. Those that the store lacks are read from the chain's
    /// blocks, so an empty store is rebuilt. `on_block` is called for each block that is read.
    pub async fn sync_store(
        &self,
        id: TrieId,
        store: &mut Store,
        on_block: impl FnMut(),
    ) -> Result<()> {
        self.bring_in_step(id, store, on_block).await?;
        Ok(store.commit()?)
    }

    /// Opens the store at `path` for reading, if it follows trie `id` and has its root in the best block.
    ///
    /// Otherwise it needs [`Self::sync_store`], and so a writer.
    pub async fn read_store_in_step(&self, id: TrieId, path: &Path) -> Result<Option<Store>> {
        // Asking first keeps the lock short, which a writer may be waiting for.
        let Some(root) = self.root_if_any(id, Wait::InBlock).await? else { return Ok(None) };
        let store = match Store::open_read_only(path) {
            Err(assay_store::Error::NotFound) => return Ok(None),
            opened => opened?,
        };
        let expected = (self.genesis_hash().0, id, root);
        let is_linked = store.link().is_some_and(|it| (it.genesis, it.id, it.root) == expected);
        Ok((is_linked && store.root() == root).then_some(store))
    }

    /// As [`Self::sync_store`], without the commit.
    pub(super) async fn bring_in_step(
        &self,
        id: TrieId,
        store: &mut Store,
        on_block: impl FnMut(),
    ) -> Result<()> {
        let genesis = self.genesis_hash().0;
        if store.link().is_some_and(|link| (link.genesis, link.id) != (genesis, id)) {
            return Err(Error::OtherStore);
        }
        let read = |state: State| async move { Ok((state.witnessed_trie(id).await?, state)) };
        let (record, state) = self.read(Wait::InBlock, read).await?;
        let root = record.trie.root::<Native>();
        if root.format() != store.format() {
            return Err(assay_store::Error::OtherFormat.into());
        }
        let block = state.number();
        // Such a node's root may be an old one, for which batches that the chain has would be undone.
        if let Some(link) = store.link().filter(|link| link.block > block && link.root != root) {
            return Err(Error::NodeBehindStore { node: block, store: link.block });
        }
        if !store.roll_back_to(root)? {
            replay(self, &state, id, root, store, on_block).await?;
        }
        let seen = store.link().map_or(0, |link| link.block);
        store.set_link(Link { genesis, id, root, block: block.max(seen) });
        if let Some(final_root) = self.root_if_any(id, Wait::Finalized).await? {
            store.forget_before(final_root)?;
        }
        Ok(())
    }

    /// The trie's root in the newest block that is as settled as `wait`. The trie may be younger than that block.
    async fn root_if_any(&self, id: TrieId, wait: Wait) -> Result<Option<Root>> {
        let read = |state: State| async move {
            state.storage(runtime::storage().sum_trie().tries(), (id,)).await
        };
        let record = self.read(wait, read).await?;
        Ok(record.map(|record| record.trie.root::<Native>()))
    }
}
