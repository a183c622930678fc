//! `trie`: builds tries from files, and changes those on chain.

use super::{
    advice::Advise,
    arguments,
    trie_arguments::{Block, Kind, Reading},
    trie_proofs,
};
use crate::{options::Options, report::Report, terminal::progress};
use assay_client::{Error, Result};
use assay_formats::table::{Table, parse_weight};
use assay_sdk::{
    Stop, TrieId, calls,
    runtime::{
        self,
        sum_trie::{self, events},
    },
    subxt::transactions::Payload,
};
use assay_sum_trie::{Leaf, Root};
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  assay trie build balances.csv
  assay trie create
  assay trie import 0 balances.csv
  assay trie prove --id 0 --key alice > alice.json
  assay trie verify alice.json --root HEX --key alice --value savings";

const LARGER_UNIT: &str = "state the weights in a larger unit";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compute the root of a file. No node is needed.
    Build {
        /// CSV with the columns key, value and weight, or JSON Lines with those fields.
        file: PathBuf,
        #[command(flatten)]
        kind: Kind,
        #[command(flatten)]
        reading: Reading,
    },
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
            Self::Build { file, kind, reading } => {
                let table = Table::open(&file, kind.format(), reading.spelling(), |_| {})?;
                Ok(Report::new().root(table.root()?))
            }
            Self::Create(kind) => {
                let call = calls::create_trie(kind.format());
                let outcome = options.sender().await?.submit(&call).await?;
                let events::Created { id, .. } = outcome.event()?;
                Ok(Report::new().with("id", id).receipt(outcome.receipt))
            }
            Self::Import(import) => import.run(options).await,
            Self::Set { id, key, value, weight, reading } => {
                let key = reading.spelling().bytes(&key)?;
                let value = reading.spelling().bytes(&value)?;
                let leaf = Leaf::hashed(&key, &value, weight.unwrap_or(0));
                change(options, &calls::update_trie(id, leaf)).await
            }
            Self::Remove { id, key, reading } => {
                change(options, &calls::remove_from_trie(id, reading.path_of(&key)?)).await
            }
            Self::Seal { id, root } => {
                let call = calls::seal_trie(id, root);
                let outcome = options.sender().await?.submit(&call).await.advise(advice)?;
                let events::Sealed { root, .. } = outcome.event()?;
                Ok(Report::new().root(*root).receipt(outcome.receipt))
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
    let outcome = options.sender().await?.submit(call).await.advise(advice)?;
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
    Ok(Report::new().amount("refunded", refunded))
}

fn advice(error: &runtime::Error) -> Option<&'static str> {
    let runtime::Error::SumTrie(error) = error else { return None };
    match error {
        sum_trie::Error::UnknownTrie => Some("make one with `assay trie create`"),
        sum_trie::Error::SumOverflow => Some(LARGER_UNIT),
        sum_trie::Error::UnexpectedRoot => Some("see its root with `assay trie root ID`"),
        _ => None,
    }
}

#[derive(clap::Args)]
pub struct Import {
    id: TrieId,
    /// CSV with the columns key, value and weight, or JSON Lines with those fields.
    file: PathBuf,
    /// Send nothing, and show the root, blocks, fees and deposit that the import would come to.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Import {
    async fn run(self, options: &Options) -> Result<Report> {
        let mut sender = options.sender().await?;
        let record = sender.chain().latest().await?.trie(self.id).await.advise(advice)?;
        let table = Table::open(&self.file, record.trie.format(), self.reading.spelling(), |_| {})?;
        let leaves: Vec<_> = table.leaves().collect();
        drop(table);

        let plan = match sender.plan_import(self.id, &leaves).await {
            Err(assay_sdk::Error::Trie(error @ assay_sum_trie::Error::SumOverflow)) => {
                return Err(Error::from(error).advising(LARGER_UNIT));
            }
            planned => planned.advise(advice)?,
        };
        let report = Report::new()
            .root(plan.root)
            .amount("changed", plan.changed)
            .amount("skipped", plan.skipped);
        if self.dry_run {
            return Ok(report
                .amount("blocks", plan.blocks)
                .amount("fees", plan.fees)
                .amount("deposit", plan.deposit));
        }
        let bar = progress(plan.changed as u64, "rows");
        let sent = sender.import(&plan, &Stop::default(), |rows| bar.inc(rows as u64)).await;
        sent.map_err(Error::of_import)?;
        Ok(report)
    }
}
