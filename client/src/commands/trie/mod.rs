//! `trie`: builds tries from files, and changes those on chain.

mod flags;
mod import;
mod proofs;
mod store;

use crate::{
    commands::{
        account_argument::Account,
        advice::{Advise, trie_advice},
        arguments,
        table_arguments::{Columns, Purpose, Source, rounding_report},
    },
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::progress,
};
use assay_formats::table::{StoredValue, Table, parse_weight};
use assay_sdk::{Stop, TrieId, TrieRecord, TrieStatus, calls, runtime::sum_trie::events};
use assay_sum_trie::{Batch, Change, Format, Leaf, Native, Root, ValueHash};
use flags::{Block, Kind, Reading, ValueHasher};
use import::{Import, format_on_chain};
use std::path::PathBuf;
use store::{Offline, StorePath, Target};

pub const EXAMPLES: &str = "\
Examples:
  assay trie build balances.csv
  assay trie build airdrop.csv --key-column address --weight-column amount --decimals 6
  assay trie create
  assay trie import 0 balances.csv
  assay trie create --witnessed
  assay trie import 1 balances.csv --store balances.store
  assay trie prove --id 0 --key alice > alice.json
  assay trie verify alice.json --root HEX --key alice --value savings --weight 250";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compute the root of a file. No node is needed.
    Build(Build),
    /// Create an empty trie on chain.
    Create {
        #[command(flatten)]
        kind: Kind,
        /// The chain keeps only its root, and you keep its pages in a --store.
        #[arg(long)]
        witnessed: bool,
    },
    /// Merge a file into a trie. Run it again to carry on after an interruption.
    Import(Import),
    /// Insert or replace one leaf.
    Set {
        id: Target,
        key: String,
        value: String,
        /// A sum trie needs one. A plain trie has none.
        #[arg(value_parser = parse_weight, allow_negative_numbers = true)]
        weight: Option<u64>,
        #[command(flatten)]
        reading: Reading,
        #[command(flatten)]
        store: StorePath,
    },
    /// Remove one leaf.
    Remove {
        id: Target,
        key: String,
        #[command(flatten)]
        reading: Reading,
        #[command(flatten)]
        store: StorePath,
    },
    /// Show a key's leaf in a store. No node is needed.
    Get {
        key: String,
        #[command(flatten)]
        reading: Reading,
        #[arg(long, value_name = "PATH")]
        store: PathBuf,
        #[command(flatten)]
        offline: Offline,
    },
    /// Bring a store to a witnessed trie's root, or rebuild it from the chain's blocks.
    Sync {
        id: TrieId,
        #[arg(long, value_name = "PATH")]
        store: PathBuf,
    },
    /// List the tries on chain.
    List {
        /// Only those of this account.
        #[arg(long, value_name = "ACCOUNT")]
        owner: Option<Account>,
    },
    /// Show a trie's root.
    Root {
        #[arg(required_unless_present = "store")]
        id: Option<TrieId>,
        #[command(flatten)]
        block: Block,
        /// Show the root of this store, and not of a trie on chain. No node is needed.
        #[arg(long, value_name = "PATH", conflicts_with_all = ["id", "at"])]
        store: Option<PathBuf>,
        #[command(flatten)]
        offline: Offline,
    },
    /// End all changes to a trie.
    Seal {
        id: TrieId,
        /// Fail unless this is its root.
        #[arg(long, value_name = "HEX", value_parser = arguments::root)]
        root: Option<Root>,
    },
    /// Delete a trie, and get its deposit back.
    Destroy { id: TrieId },
    /// Write a proof file to standard output.
    Prove(proofs::Prove),
    /// Check that a proof file shows what you state. No node is needed.
    Verify(proofs::Verify),
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        store::report_fatal_damage(options);
        match self {
            Self::Build(build) => build.run(),
            Self::Create { kind, witnessed } => {
                let mut sender = options.sender().await?;
                let outcome = if witnessed {
                    sender.submit(&calls::create_witnessed_trie(kind.format())).await?
                } else {
                    sender.submit(&calls::create_trie(kind.format())).await?
                };
                let events::Created { id, .. } = outcome.event()?;
                Ok(Report::new().with("id", id).receipt(outcome.receipt))
            }
            Self::Import(import) => import.run(options).await,
            Self::Set { id, key, value, weight, reading, store } => {
                let key = reading.bytes(&key)?;
                let value = reading.bytes(&value)?;
                let leaf = Leaf::hashed(&key, &value, weight.unwrap_or(0));
                let edit = match weight {
                    Some(_) => Edit::Whole(Change::Set(leaf)),
                    None => Edit::Unweighted(leaf),
                };
                change(options, id, &store, edit).await
            }
            Self::Remove { id, key, reading, store } => {
                let removal = Change::Remove(reading.path_of(&key)?);
                change(options, id, &store, Edit::Whole(removal)).await
            }
            Self::Get { key, reading, store, offline } => {
                let path = reading.path_of(&key)?;
                let leaf = offline.read(&store)?.get(&path)?;
                Ok(Report::new().leaf(leaf.as_ref()))
            }
            Self::Sync { id, store } => {
                let chain = options.connect().await?;
                Ok(Report::new().root(store::sync(&chain, id, &store).await?.root()))
            }
            Self::Seal { id, root } => {
                let call = calls::seal_trie(id, root);
                let outcome = options.sender().await?.submit(&call).await.advise(trie_advice)?;
                let events::Sealed { root, .. } = outcome.event()?;
                Ok(Report::new().root(*root).receipt(outcome.receipt))
            }
            Self::List { owner } => {
                let mut tries = options.connect().await?.latest().await?.tries().await?;
                tries.retain(|(_, record)| owner.is_none_or(|owner| owner.id == record.owner));
                Ok(Report::new().rows("tries", tries.into_iter().map(summary)))
            }
            Self::Root { store: Some(path), offline, .. } => {
                Ok(Report::new().root(offline.read(&path)?.root()))
            }
            Self::Root { id, block, .. } => {
                let id = id.ok_or(Error::usage("Usage", "give ID or --store"))?;
                let chain = options.connect().await?;
                Ok(Report::new().root(block.state(&chain).await?.trie_root(id).await?))
            }
            Self::Destroy { id } => destroy(options, id).await,
            Self::Prove(prove) => prove.run(options).await,
            Self::Verify(verify) => verify.run(options).await,
        }
    }
}

/// A change as its arguments state it.
enum Edit {
    Whole(Change),
    /// A leaf whose weight was left out, as only a plain trie allows.
    Unweighted(Leaf),
}

impl Edit {
    /// The change to a trie of the given format, which is looked up only if it matters.
    async fn checked(self, format: impl AsyncFnOnce() -> Result<Format>) -> Result<Change> {
        match self {
            Self::Whole(change) => Ok(change),
            Self::Unweighted(leaf) if format().await? == Format::Plain => Ok(Change::Set(leaf)),
            Self::Unweighted(_) => Err(Error::usage("Usage", "a sum trie's leaf needs a weight")
                .advising("give WEIGHT after the value")),
        }
    }
}

async fn change(
    options: &Options,
    target: Target,
    store: &StorePath,
    edit: Edit,
) -> Result<Report> {
    match target {
        Target::OnChain(id) => change_on_chain(options, id, store, edit).await,
        Target::Local => {
            let mut store = store.open_local()?;
            let change = edit.checked(async || Ok(store.format())).await?;
            store.apply(&Batch::single(change))?;
            store.commit()?;
            Ok(Report::new().root(store.root()))
        }
    }
}

async fn change_on_chain(
    options: &Options,
    id: TrieId,
    store: &StorePath,
    edit: Edit,
) -> Result<Report> {
    let mut sender = options.sender().await?;
    let change = edit.checked(async || format_on_chain(&sender, id).await).await?;
    let outcome = match (&store.store, change) {
        (Some(path), _) => {
            let mut store = store::open_as(&sender, id, path).await?;
            sender.change_witnessed(id, &mut store, change).await
        }
        (None, Change::Set(leaf)) => sender.submit(&calls::update_trie(id, leaf)).await,
        (None, Change::Remove(path)) => sender.submit(&calls::remove_from_trie(id, path)).await,
    };
    let outcome = outcome.advise(trie_advice)?;
    let events::Changed { root, .. } = outcome.event()?;
    Ok(Report::new().root(*root).receipt(outcome.receipt))
}

async fn destroy(options: &Options, id: TrieId) -> Result<Report> {
    let mut sender = options.sender().await?;
    let bar = progress(0, "pages");
    let show = |gone, all| {
        bar.set_length(all);
        bar.set_position(gone);
    };
    let refunded = sender.destroy_trie(id, &Stop::default(), show).await?;
    Ok(Report::new().money("refunded", refunded))
}

fn summary((id, record): (TrieId, TrieRecord)) -> Report {
    let report = Report::new().with("id", id).account("owner", record.owner);
    let report =
        report.money("deposit", record.deposit).with("witnessed", record.trie.is_witnessed());
    match record.status {
        TrieStatus::Open => report.with("status", "open").root(record.trie.root::<Native>()),
        TrieStatus::Sealed => report.with("status", "sealed").root(record.trie.root::<Native>()),
        TrieStatus::BeingDestroyed => report.with("status", "being-destroyed"),
    }
}

#[derive(clap::Args)]
pub struct Build {
    /// CSV with the columns key, value and weight, or JSON with those fields.
    file: PathBuf,
    #[command(flatten)]
    kind: Kind,
    #[command(flatten)]
    reading: Reading,
    #[arg(long, value_enum, default_value = "sha256")]
    value_hasher: ValueHasher,
    /// Also keep the trie in this new store.
    #[arg(long, value_name = "PATH")]
    store: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
}

impl Build {
    fn run(&self) -> Result<Report> {
        match (self.value_hasher, &self.store) {
            (ValueHasher::Sha256, None) => self.report::<ValueHash>(|table| Ok(table.root()?)),
            (ValueHasher::None, None) => self.report::<Box<[u8]>>(|table| Ok(table.root()?)),
            (ValueHasher::Sha256, Some(path)) => {
                self.report(|table| store::fill(path, self.kind.format(), table))
            }
            (ValueHasher::None, Some(_)) => Err(Error::usage(
                "Usage",
                "a store keeps value hashes, so it takes no --value-hasher none",
            )),
        }
    }

    fn report<Value: StoredValue>(
        &self,
        root_of: impl FnOnce(&Table<Value>) -> Result<Root>,
    ) -> Result<Report> {
        let source = Source {
            file: &self.file,
            format: self.kind.format(),
            spelling: self.reading.spelling(),
            purpose: Purpose::Root,
        };
        let table = self.columns.read::<Value>(source, |_| {})?;
        Ok(Report::new().root(root_of(&table)?).and(rounding_report(table.remarks())))
    }
}
