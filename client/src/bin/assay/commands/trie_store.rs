//! The `trie` commands that work on a store, with a witnessed trie or alone.

use super::advice::{Advise, trie_advice};
use crate::{
    options::Options,
    report::Report,
    terminal::{note, status_line},
};
use assay_client::{Error, Result};
use assay_formats::table::Table;
use assay_sdk::{Chain, Sender, TrieId};
use assay_store::Store;
use assay_sum_trie::{Batch, Change, Format, Path as TriePath, Root};
use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

/// The trie that a command changes.
#[derive(Clone, Copy)]
pub enum Target {
    OnChain(TrieId),
    /// That of a store, without a chain.
    Local,
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text {
            "local" => Ok(Self::Local),
            _ => text.parse().map(Self::OnChain).map_err(|_| "expected a trie's id, or `local`"),
        }
    }
}

#[derive(clap::Args)]
pub struct StorePath {
    /// The file that keeps the pages of a witnessed trie, or with the ID `local` of a trie on no chain.
    #[arg(long, value_name = "PATH")]
    pub store: Option<PathBuf>,
}

impl StorePath {
    /// Opens the store of the trie `local`.
    pub fn open_local(&self) -> Result<Store> {
        let path = self
            .store
            .as_ref()
            .ok_or(Error::usage("Usage", "the trie `local` needs --store PATH"))?;
        Ok(Store::open(path)?)
    }

    pub fn change_local(&self, change: Change) -> Result<Report> {
        let mut store = self.open_local()?;
        store.apply(&Batch::single(change))?;
        store.commit()?;
        Ok(Report::new().root(store.root()))
    }
}

/// Opens the store of a witnessed trie, which is made if it is missing.
pub async fn open_for(chain: &Chain, id: TrieId, path: &Path) -> Result<Store> {
    let record = chain.latest().await?.witnessed_trie(id).await.advise(trie_advice)?;
    Ok(Store::create(path, record.trie.format())?)
}

/// As [`open_for`], once the pool has nothing of the signer's, which may have made the trie.
pub async fn open_as(sender: &Sender, id: TrieId, path: &Path) -> Result<Store> {
    sender.wait_for_pending().await?;
    open_for(sender.chain(), id, path).await
}

/// The store of a witnessed trie, at the chain's root.
pub async fn synced(options: &Options, id: TrieId, path: &Path) -> Result<Store> {
    let chain = options.connect().await?;
    let mut store = open_for(&chain, id, path).await?;
    let status = status_line();
    let on_block = || {
        status.inc(1);
        status.set_message(format!("{} blocks read", status.position()));
    };
    chain.sync_store(id, &mut store, on_block).await?;
    Ok(store)
}

/// Opens a store without asking a chain.
pub fn read(path: &Path) -> Result<Store> {
    let store = Store::open_read_only(path)?;
    if let Some(link) = store.link().filter(|link| link.root != store.root()) {
        note(format!(
            "warning: the chain may lack the store's last changes; `assay trie sync {}` finds out",
            link.id
        ));
    }
    Ok(store)
}

pub fn get(path: &Path, key: &TriePath) -> Result<Report> {
    let leaf = read(path)?.get(key)?;
    Ok(Report::new().leaf(leaf.as_ref()))
}

/// Puts `table` in a store that is new or empty. One that has just these leaves stays as it is.
pub fn fill(path: &Path, format: Format, table: &Table) -> Result<Root> {
    let mut store = Store::create(path, format)?;
    if store.is_empty() {
        store.apply_all(table.leaves().map(Change::Set))?;
        store.commit()?;
    } else if store.root() != table.root()? {
        let advice =
            "`assay trie import local FILE --replace --store PATH` puts the file in their place";
        return Err(Error::usage("FileExists", "the store has other leaves").advising(advice));
    }
    Ok(store.root())
}
