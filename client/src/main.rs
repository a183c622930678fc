//! The `assay` command.

// Those macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod allocator;
mod amount;
mod commands;
mod error;
mod idle_code;
mod interrupt;
mod item;
mod listing;
mod options;
mod report;
mod signer_file;
mod terminal;
mod threads;

use clap::Parser;
use commands::{Cli, Command};
use error::{Error, ErrorKind, Result};
use options::Options;
use report::{Reader, Report};
use std::{env, process::ExitCode};

/// The exit code of a fault of this machine or of the node.
const LOCAL_FAULT: u8 = 3;

fn main() -> ExitCode {
    let failure = match Cli::try_parse() {
        Ok(Cli { command, options }) => {
            allocator::report_as_json(options.json);
            let result = run(command, &options);
            print(result, options.reader())
        }
        Err(error) if error.use_stderr() && env::args_os().any(|argument| argument == "--json") => {
            let message = error.to_string();
            let message = message.trim_start_matches("error: ").trim_end();
            print(Err(Error::usage("Usage", message)), Reader::Program)
        }
        Err(error) => error.exit(),
    };
    ExitCode::from(match failure {
        None => 0,
        Some(ErrorKind::Refused) => 1,
        Some(ErrorKind::Usage) => 2,
        Some(ErrorKind::Local) => LOCAL_FAULT,
    })
}

fn run(command: Command, options: &Options) -> Result<Report> {
    if let Some(cap) = options.cpu_cap {
        cap.apply();
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Error::local("LocalFault", error))?.block_on(command.run(options))
}

/// Returns the kind of any failure, be it the command's or that of printing.
fn print(result: Result<Report>, reader: Reader<'_>) -> Option<ErrorKind> {
    let printed = result.and_then(|report| {
        let failure = report.failure;
        report.print(reader).map(|()| failure)
    });
    printed.unwrap_or_else(|error| {
        report::print_failure(&error, reader);
        Some(error.kind)
    })
}
