//! The command line.

use crate::{benchmark, chain_spec, new_chain, randomx};
use assay_cpu::Cap;
use sc_cli::SubstrateCli;
use std::path::PathBuf;

/// A node of the Assay chain.
#[derive(Debug, clap::Parser)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub run: sc_cli::RunCmd,

    /// Make and finalise a block for each transaction, and none otherwise. For `--dev` only.
    #[arg(long)]
    pub instant_seal: bool,

    #[command(flatten)]
    pub randomx: randomx::Flags,

    /// The newest instructions that the verifiers may use: portable, avx2 or avx512.
    #[arg(long, global = true, env = "ASSAY_CPU_CAP", value_name = "CAP")]
    pub cpu_cap: Option<Cap>,

    /// The reference machine's profile [default: the one that the built-in weights are calibrated to].
    #[arg(long, global = true, value_name = "FILE")]
    pub profile: Option<PathBuf>,

    /// Start a validator without checking that it is as fast as the reference machine. `--dev` never checks.
    #[arg(long)]
    pub no_hardware_benchmarks: bool,
}

#[derive(Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "one is made, once")]
pub enum Command {
    /// Measure weights, or this machine.
    #[command(subcommand)]
    Benchmark(benchmark::Command),
    /// Write a chain specification, with a boot node.
    BuildSpec(sc_cli::BuildSpecCmd),
    /// Show the database's best and finalised blocks.
    ChainInfo(sc_cli::ChainInfoCmd),
    /// Execute a stored block again.
    CheckBlock(sc_cli::CheckBlockCmd),
    /// Write blocks to a file.
    ExportBlocks(sc_cli::ExportBlocksCmd),
    /// Write a chain specification.
    ExportChainSpec(sc_cli::ExportChainSpecCmd),
    /// Write a block's state as a chain specification.
    ExportState(sc_cli::ExportStateCmd),
    /// Import blocks from a file.
    ImportBlocks(sc_cli::ImportBlocksCmd),
    /// Make, inspect and insert keys.
    #[command(subcommand)]
    Key(sc_cli::KeySubcommand),
    /// Write the specification of a new chain, from its validators, balances and sudo key.
    NewChainSpec(new_chain::NewChainSpecCmd),
    /// Delete the chain's database.
    PurgeChain(sc_cli::PurgeChainCmd),
    /// Undo blocks that are not finalised.
    Revert(sc_cli::RevertCmd),
}

impl SubstrateCli for Cli {
    fn impl_name() -> String {
        "Assay".into()
    }

    fn impl_version() -> String {
        env!("SUBSTRATE_CLI_IMPL_VERSION").into()
    }

    fn description() -> String {
        env!("CARGO_PKG_DESCRIPTION").into()
    }

    fn author() -> String {
        "The Assay authors".into()
    }

    fn support_url() -> String {
        "the Assay issue tracker".into()
    }

    fn copyright_start_year() -> i32 {
        2026
    }

    fn load_spec(&self, name: &str) -> Result<Box<dyn sc_service::ChainSpec>, String> {
        Ok(Box::new(chain_spec::load(name)?))
    }
}
