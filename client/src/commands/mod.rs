//! The commands.

mod account;
mod account_argument;
mod advice;
mod arguments;
mod block_argument;
mod chain;
mod hash_chain;
mod job;
mod monero;
mod randomx;
mod randomx_proof;
mod relay;
mod snapshot;
mod solve;
mod table_arguments;
mod trie;
mod validator;
mod work;
mod zcash;

use crate::{
    error::Result,
    options::Options,
    report::{Report, unwritable},
};
use chain::{block, call, status, upgrade};
use clap::CommandFactory;
use std::io::{self, Write};

const EXAMPLES: &str = "\
Examples:
  assay status
  assay verify zcash header.hex
  assay submit monero block.json --seed HEX --difficulty 716071628829
  assay trie build balances.csv
  assay trie prove --file balances.csv --key alice > alice.json
  assay solve --input 6173736179 --nonces 10 --memory 64MiB
  assay job mine 0 --shares 10 --signer //Bob
  assay account transfer //Bob 2.5

Exit codes: 0 done; 1 invalid proof or refused call; 2 wrong usage or unreadable input; 3 local fault.";

/// Checks proofs of work and sum tries, on this machine or on an Assay chain.
#[derive(clap::Parser)]
#[command(name = "assay", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check a proof on this machine.
    #[command(subcommand, after_help = work::EXAMPLES)]
    Verify(work::Proof),
    /// Send a proof to the chain, without judging it first, and wait for its block.
    #[command(subcommand, after_help = work::EXAMPLES)]
    Submit(work::Proof),
    /// Find Equihash solutions.
    Solve(solve::Solve),
    /// Compute and mine RandomX hashes, and manage the chain's active keys.
    #[command(subcommand)]
    Randomx(randomx::Command),
    /// Make chains of recursive SHA-256.
    #[command(subcommand)]
    HashChain(hash_chain::Command),
    /// Build, change and prove sum tries.
    #[command(subcommand, after_help = trie::EXAMPLES)]
    Trie(trie::Command),
    /// Publish a root for a table of balances, with a receipt for each row.
    #[command(subcommand, after_help = snapshot::EXAMPLES)]
    Snapshot(snapshot::Command),
    /// Pay for work, mine it, and prove one's part in it.
    #[command(subcommand, after_help = job::EXAMPLES)]
    Job(job::Command),
    /// Follow Zcash or Monero on the chain, and confirm their transactions.
    #[command(subcommand, after_help = relay::EXAMPLES)]
    Relay(relay::Command),
    /// Make an account, see what it has, and send tokens.
    #[command(subcommand, after_help = account::EXAMPLES)]
    Account(account::Command),
    /// List and change the validators, and their keys.
    #[command(subcommand, after_help = validator::EXAMPLES)]
    Validator(validator::Command),
    /// Show the chain's newest blocks, its runtime's version, and what its pallets hold.
    Status,
    /// Show a block's extrinsics, with their outcomes and events.
    Block(block::Block),
    /// Find a transaction in the newest blocks, and show how it ended.
    Tx(block::Transaction),
    /// Replace the chain's runtime, and wait until the new one runs. This needs the sudo key.
    Upgrade(upgrade::Upgrade),
    /// Send any call of the chain's runtime.
    #[command(after_help = call::EXAMPLES)]
    Call(call::Call),
    /// Print a script that completes this command in a shell.
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Verify(proof) => proof.verify(),
            Self::Submit(proof) => proof.submit(options).await,
            Self::Solve(solve) => solve.run(options.json),
            Self::Randomx(command) => command.run(options).await,
            Self::HashChain(command) => command.run(),
            Self::Trie(command) => command.run(options).await,
            Self::Snapshot(command) => command.run(options).await,
            Self::Job(command) => command.run(options).await,
            Self::Relay(command) => command.run(options).await,
            Self::Account(command) => command.run(options).await,
            Self::Validator(command) => command.run(options).await,
            Self::Status => status::run(options).await,
            Self::Block(block) => block.run(options).await,
            Self::Tx(transaction) => transaction.run(options).await,
            Self::Upgrade(upgrade) => upgrade.run(options).await,
            Self::Call(call) => call.run(options).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "assay", &mut script);
                io::stdout().write_all(&script).map_err(unwritable)?;
                Ok(Report::new())
            }
        }
    }
}
