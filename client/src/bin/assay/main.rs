//! The `assay` command.

// Those macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod idle_code;
mod interrupt;
mod options;
mod report;
mod terminal;

use assay_client::{Error, ErrorKind, Result};
use clap::Parser;
use commands::Command;
use options::Options;
use report::Report;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  assay verify zcash header.hex
  assay submit monero block.json --seed HEX --difficulty 716071628829
  assay trie build balances.csv
  assay trie prove --file balances.csv --key alice > alice.json
  assay solve --input 6173736179 --nonces 10 --memory 64MiB
  assay job mine 0 --shares 10 --signer //Bob

Exit codes: 0 done; 1 invalid proof or refused call; 2 wrong usage or unreadable input; 3 local fault.";

/// Checks proofs of work and sum tries, on this machine or on an Assay chain.
#[derive(Parser)]
#[command(name = "assay", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let (result, as_json) = match Cli::try_parse() {
        Ok(cli) => (run(cli.command, &cli.options), cli.options.json),
        Err(error)
            if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") =>
        {
            (
                Err(Error::usage(
                    "Usage",
                    error.to_string().trim_start_matches("error: ").trim_end(),
                )),
                true,
            )
        }
        Err(error) => error.exit(),
    };
    let printed = result.and_then(|report| {
        let failure = report.failure;
        report.print(as_json).map(|()| failure)
    });
    let failure = printed.unwrap_or_else(|error| {
        report::print_failure(&error, as_json);
        Some(error.kind)
    });
    ExitCode::from(match failure {
        None => 0,
        Some(ErrorKind::Refused) => 1,
        Some(ErrorKind::Usage) => 2,
        Some(ErrorKind::Local) => 3,
    })
}

fn run(command: Command, options: &Options) -> Result<Report> {
    if let Some(cap) = options.cpu_cap {
        cap.apply();
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Error::local("LocalFault", error))?.block_on(command.run(options))
}
