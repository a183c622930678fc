//! The commands.

mod arguments;
mod hash_chain;
mod job;
mod job_mining;
mod randomx;
mod solve;
mod trie;
mod trie_proofs;
mod work;

use crate::{
    Cli,
    options::Options,
    report::{Report, unwritable},
};
use assay_client::Result;
use clap::CommandFactory;
use std::io::{self, Write};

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
    /// Mine RandomX proofs, and manage the chain's active keys.
    #[command(subcommand)]
    Randomx(randomx::Command),
    /// Make chains of recursive SHA-256.
    #[command(subcommand)]
    HashChain(hash_chain::Command),
    /// Build, change and prove sum tries.
    #[command(subcommand, after_help = trie::EXAMPLES)]
    Trie(trie::Command),
    /// Pay for work, mine it, and prove one's part in it.
    #[command(subcommand, after_help = job::EXAMPLES)]
    Job(job::Command),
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
            Self::Job(command) => command.run(options).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "assay", &mut script);
                io::stdout().write_all(&script).map_err(unwritable)?;
                Ok(Report::new())
            }
        }
    }
}
