//! `trie`: builds tries from files, and changes those on chain.

use super::{
    account_argument::Account,
    advice::{Advise, trie_advice},
    arguments,
    table_arguments::{Columns, Purpose, Source, rounding_report},
    trie_arguments::{Block, Kind, Reading, ValueHasher},
    trie_import::Import,
    trie_proofs,
};
use crate::{options::Options, report::Report, terminal::progress};
use assay_client::Result;
use assay_formats::table::{StoredValue, parse_weight};
use assay_sdk::{
    Stop, TrieId, TrieRecord, TrieStatus, calls, runtime::sum_trie::events,
    subxt::transactions::Payload,
};
use assay_sum_trie::{Leaf, Native, Root, ValueHash};
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  assay trie build balances.csv
  assay trie build airdrop.csv --key-column address --weight-column amount --decimals 6
  assay trie create
  assay trie import 0 balances.csv
  assay trie prove --id 0 --key alice > alice.json
  assay trie verify alice.json --root HEX --key alice --value savings --weight 250";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compute the root of a file. No node is needed.
    Build(Build),
    /// Create an empty trie on chain.
    Create(Kind),
    /// Merge a file into a trie. Run it again to carry on after an interruption.
    Import(Import),
    /// Insert or replace one leaf.
    Set {
        id: TrieId,
        key: String,
        value: String,
        /// [default: 0, the only weight in a plain trie]
        #[arg(value_parser = parse_weight, allow_negative_numbers = true)]
        weight: Option<u64>,
        #[command(flatten)]
        reading: Reading,
    },
    /// Remove one leaf.
    Remove {
        id: TrieId,
        key: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// List the tries on chain.
    List {
        /// Only those of this account.
        #[arg(long, value_name = "ACCOUNT")]
        owner: Option<Account>,
    },
    /// Show a trie's root.
    Root {
        id: TrieId,
        #[command(flatten)]
        block: Block,
    },
    /// End all changes to a trie.
    Seal {
        id: TrieId,
        /// Refuse unless this is its root.
        #[arg(long, value_name = "HEX", value_parser = arguments::root)]
        root: Option<Root>,
    },
    /// Delete a trie, and get its deposit back.
    Destroy { id: TrieId },
    /// Write a proof file to standard output.
    Prove(trie_proofs::Prove),
    /// Check that a proof file shows what you state. No node is needed.
    Verify(trie_proofs::Verify),
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Build(build) => match build.value_hasher {
                ValueHasher::Sha256 => build.run::<ValueHash>(),
                ValueHasher::None => build.run::<Box<[u8]>>(),
            },
            Self::Create(kind) => {
                let call = calls::create_trie(kind.format());
                let outcome = options.sender().await?.submit(&call).await?;
                let events::Created { id, .. } = outcome.event()?;
                Ok(Report::new().with("id", id).receipt(outcome.receipt))
            }
            Self::Import(import) => import.run(options).await,
            Self::Set { id, key, value, weight, reading } => {
                let key = reading.bytes(&key)?;
                let value = reading.bytes(&value)?;
                let leaf = Leaf::hashed(&key, &value, weight.unwrap_or(0));
                change(options, &calls::update_trie(id, leaf)).await
            }
            Self::Remove { id, key, reading } => {
                change(options, &calls::remove_from_trie(id, reading.path_of(&key)?)).await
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
            Self::Root { id, block } => {
                let chain = options.connect().await?;
                Ok(Report::new().root(block.state(&chain).await?.trie_root(id).await?))
            }
            Self::Destroy { id } => destroy(options, id).await,
            Self::Prove(prove) => prove.run(options).await,
            Self::Verify(verify) => verify.run(options).await,
        }
    }
}

async fn change(options: &Options, call: &impl Payload) -> Result<Report> {
    let outcome = options.sender().await?.submit(call).await.advise(trie_advice)?;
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
    let report = report.money("deposit", record.deposit);
    match record.status {
        TrieStatus::Open => report.with("status", "open").root(record.trie.root::<Native>()),
        TrieStatus::Sealed => report.with("status", "sealed").root(record.trie.root::<Native>()),
        TrieStatus::BeingDestroyed => report.with("status", "being-destroyed"),
    }
}

#[derive(clap::Args)]
pub struct Build {
    /// CSV with the columns key, value and weight, or JSON Lines with those fields.
    file: PathBuf,
    #[command(flatten)]
    kind: Kind,
    #[command(flatten)]
    reading: Reading,
    #[arg(long, value_enum, default_value = "sha256")]
    value_hasher: ValueHasher,
    #[command(flatten)]
    columns: Columns,
}

impl Build {
    fn run<Value: StoredValue>(&self) -> Result<Report> {
        let source = Source {
            file: &self.file,
            format: self.kind.format(),
            spelling: self.reading.spelling(),
            purpose: Purpose::Root,
        };
        let table = self.columns.read::<Value>(source, |_| {})?;
        Ok(Report::new().root(table.root()?).and(rounding_report(table.remarks())))
    }
}
