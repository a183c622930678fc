//! `trie`: builds tries from files, and changes those on chain.

use super::{arguments, trie_proofs};
use crate::{options::Options, report::Report, terminal::progress};
use assay_client::{
    Error, Result,
    chain::{
        TrieId,
        calls::{self, Call},
    },
    table::{Spelling, Table, parse_weight},
};
use assay_sum_trie::{Format, Leaf, Path, Root};
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  assay trie build balances.csv
  assay trie create
  assay trie import 0 balances.csv
  assay trie prove --id 0 --key alice > alice.json
  assay trie verify alice.json --root HEX --key alice --value savings";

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
        block: trie_proofs::Block,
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

#[derive(clap::Args)]
pub struct Kind {
    /// A trie without weights.
    #[arg(long)]
    plain: bool,
}

impl Kind {
    pub fn format(&self) -> Format {
        if self.plain { Format::Plain } else { Format::Sum }
    }
}

#[derive(clap::Args)]
pub struct Reading {
    /// Read keys and values as hex. Otherwise they are UTF-8 text, taken exactly.
    #[arg(long)]
    hex: bool,
}

impl Reading {
    pub fn spelling(&self) -> Spelling {
        if self.hex { Spelling::Hex } else { Spelling::Text }
    }

    pub fn path_of(&self, key: &str) -> Result<Path> {
        Ok(Path::of(&self.spelling().bytes(key)?))
    }
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Build { file, kind, reading } => Ok(Report::new()
                .root(Table::open(&file, kind.format(), reading.spelling(), |_| {})?.root()?)),
            Self::Create(kind) => {
                let outcome = options.submit(&calls::create_trie(kind.format())).await?;
                let id: TrieId = outcome.event("SumTrie.Created")?;
                Ok(Report::new().with("id", id).receipt(outcome.receipt))
            }
            Self::Import(import) => import.run(options).await,
            Self::Set { id, key, value, weight, reading } => {
                let spelling = reading.spelling();
                let leaf = Leaf::hashed(
                    &spelling.bytes(&key)?,
                    &spelling.bytes(&value)?,
                    weight.unwrap_or(0),
                );
                change(options, &calls::update_trie(id, leaf), "SumTrie.Changed").await
            }
            Self::Remove { id, key, reading } => {
                change(
                    options,
                    &calls::remove_from_trie(id, reading.path_of(&key)?),
                    "SumTrie.Changed",
                )
                .await
            }
            Self::Seal { id, root } => {
                change(options, &calls::seal_trie(id, root), "SumTrie.Sealed").await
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

async fn change(options: &Options, call: &Call, event: &str) -> Result<Report> {
    let outcome = options.submit(call).await.map_err(advise)?;
    let (_, root): (TrieId, Root) = outcome.event(event)?;
    Ok(Report::new().root(root).receipt(outcome.receipt))
}

async fn destroy(options: &Options, id: TrieId) -> Result<Report> {
    let (signer, chain) = (options.signer()?, options.connect().await?);
    let bar = progress(0, "pages");
    let show = |gone, all| {
        bar.update(|state| {
            state.set_len(all);
            state.set_pos(gone);
        })
    };
    Ok(Report::new().amount("refunded", chain.sender(signer).await?.destroy_trie(id, show).await?))
}

fn advise(error: Error) -> Error {
    match error.code.as_str() {
        "UnknownTrie" => error.advising("make one with `assay trie create`"),
        "SumOverflow" => error.advising("state the weights in a larger unit"),
        "UnexpectedRoot" => error.advising("see its root with `assay trie root ID`"),
        _ => error,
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
        let (signer, chain) = (options.signer()?, options.connect().await?);
        let format = chain.latest().await?.trie(self.id).await.map_err(advise)?.trie.format();
        let leaves: Vec<_> =
            Table::open(&self.file, format, self.reading.spelling(), |_| {})?.leaves().collect();

        let mut sender = chain.sender(signer).await?;
        let plan = sender.plan_import(self.id, &leaves).await.map_err(advise)?;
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
        sender.import(&plan, |rows| bar.inc(rows as u64)).await?;
        Ok(report)
    }
}
