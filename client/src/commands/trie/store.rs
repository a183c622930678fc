//! The `trie` commands that work on a store, with a witnessed trie or alone.

use crate::{
    LOCAL_FAULT,
    commands::advice::{Advise, trie_advice},
    error::{Error, Result},
    options::Options,
    report::{Reader, print_failure},
    terminal::status_line,
};
use assay_formats::table::Table;
use assay_sdk::{Chain, Sender, TrieId};
use assay_store::Store;
use assay_sum_trie::{Change, Format, Root};
use std::{
    path::{Path, PathBuf},
    process,
    str::FromStr,
    time::{Duration, Instant},
};

const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// The trie that a command changes.
#[derive(Clone, Copy)]
pub enum Target {
    OnChain(TrieId),
    /// The trie of a store, without a chain.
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

/// The id of a trie that a command reads. Unlike a [`Target`], it cannot be `local`.
pub fn id_to_read(text: &str) -> std::result::Result<TrieId, &'static str> {
    text.parse().map_err(|_| "expected a trie's id; to read a store, give --store PATH and no id")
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
}

/// Has damage that the database cannot recover from end the program as any other damage does.
pub fn report_fatal_damage(options: &Options) {
    let reader = if options.json { Reader::Program } else { Reader::Person(None) };
    assay_store::on_fatal_damage(move || {
        print_failure(&assay_store::Error::Damaged.into(), reader);
        process::exit(LOCAL_FAULT.into());
    });
}

/// Opens the store of a witnessed trie, or starts one that appears with its first commit.
pub async fn open_for(chain: &Chain, id: TrieId, path: &Path) -> Result<Store> {
    let record = chain.latest().await?.witnessed_trie(id).await.advise(trie_advice)?;
    Ok(Store::create(path, record.trie.format())?)
}

/// As [`open_for`], once the pool has nothing of the signer's, which may have made the trie.
pub async fn open_as(sender: &Sender, id: TrieId, path: &Path) -> Result<Store> {
    sender.wait_for_pending().await?;
    open_for(sender.chain(), id, path).await
}

/// Brings a store to the root of a witnessed trie.
pub async fn sync(chain: &Chain, id: TrieId, path: &Path) -> Result<Store> {
    let mut store = open_for(chain, id, path).await?;
    let status = status_line();
    let on_block = || {
        status.inc(1);
        status.set_message(format!("{} blocks read", status.position()));
    };
    chain.sync_store(id, &mut store, on_block).await?;
    Ok(store)
}

/// Opens the store of a witnessed trie for reading, at the chain's root.
///
/// Several programs may do so at once. If the store needs a sync, one of them makes it while the others wait.
pub async fn read_in_step(options: &Options, id: TrieId, path: &Path) -> Result<Store> {
    let chain = options.connect().await?;
    let in_use = Error::from(assay_store::Error::InUse);
    let mut waiting_since = None;
    loop {
        let result = try_read_in_step(&chain, id, path).await;
        let is_in_use = result.as_ref().is_err_and(|error| error.code == in_use.code);
        if !is_in_use || waiting_since.get_or_insert_with(Instant::now).elapsed() > options.timeout
        {
            return result;
        }
        tokio::time::sleep(LOCK_RETRY_INTERVAL).await;
    }
}

async fn try_read_in_step(chain: &Chain, id: TrieId, path: &Path) -> Result<Store> {
    match chain.read_store_in_step(id, path).await? {
        Some(store) => Ok(store),
        None => sync(chain, id, path).await,
    }
}

/// How a store is read without a node.
#[derive(clap::Args)]
pub struct Offline {
    /// Read a store even if it has changes that its chain is not known to have.
    #[arg(long, requires = "store")]
    unconfirmed: bool,
}

impl Offline {
    /// Opens a store without asking a chain.
    pub fn read(&self, path: &Path) -> Result<Store> {
        let store = Store::open_read_only(path)?;
        match store.link() {
            Some(link) if link.root != store.root() && !self.unconfirmed => {
                let cause = "the store has changes that the chain is not known to have";
                Err(Error::local("OutOfStep", cause).advising(format!(
                    "`assay trie sync {} --store PATH` keeps or undoes them, \
                     and --unconfirmed reads the store as it is",
                    link.id
                )))
            }
            _ => Ok(store),
        }
    }
}

/// Puts `table` in a store that is new or empty, in one commit. A store with just these leaves keeps them.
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
