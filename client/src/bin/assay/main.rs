//! The `assay` command.

// Those macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod idle_code;
mod interrupt;
mod listing;
mod options;
mod report;
mod terminal;

use assay_client::{Error, ErrorKind, Result};
use clap::Parser;
use commands::Cli;
use report::Report;
use std::{env, process::ExitCode};

fn main() -> ExitCode {
    let failure = match Cli::try_parse() {
        Ok(cli) => {
            let as_json = cli.options.json;
            print(run(cli), as_json)
        }
        Err(error) if error.use_stderr() && env::args_os().any(|argument| argument == "--json") => {
            let message = error.to_string();
            let message = message.trim_start_matches("error: ").trim_end();
            print(Err(Error::usage("Usage", message)), true)
        }
        Err(error) => error.exit(),
    };
    ExitCode::from(match failure {
        None => 0,
        Some(ErrorKind::Refused) => 1,
        Some(ErrorKind::Usage) => 2,
        Some(ErrorKind::Local) => 3,
    })
}

fn run(cli: Cli) -> Result<Report> {
    if let Some(cap) = cli.options.cpu_cap {
        cap.apply();
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Error::local("LocalFault", error))?.block_on(cli.run())
}

/// Gives the kind of any failure, be it the command's or that of printing.
fn print(result: Result<Report>, as_json: bool) -> Option<ErrorKind> {
    let printed = result.and_then(|report| report.print(as_json).map(|()| report.failure));
    printed.unwrap_or_else(|error| {
        report::print_failure(&error, as_json);
        Some(error.kind)
    })
}
