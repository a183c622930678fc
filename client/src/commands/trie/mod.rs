//! `trie`: builds tries from files, and changes those on chain.

mod build;
mod edit;
mod flags;
mod import;
mod prove;
mod store;
mod verify;

use crate::{
    commands::{
        account_argument::Account,
        advice::{Advise, trie_advice},
        arguments,
    },
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::progress,
};
use assay_formats::table::parse_weight;
use assay_sdk::{Stop, TrieId, TrieRecord, TrieStatus, calls, runtime::sum_trie::events};
use assay_sum_trie::{Change, Leaf, Native, Root};
use edit::{Edit, change};
use flags::{Block, Kind, Reading};
use import::Import;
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
    Build(build::Build),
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
        #[arg(required_unless_present = "store", value_parser = store::id_to_read)]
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
    Prove(prove::Prove),
    /// Check that a proof file shows what you state. No node is needed.
    Verify(verify::Verify),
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
