//! The Assay node.

// `sc_cli::Error` and `sc_service::Error` are large, and every command returns one, once.
#![allow(clippy::result_large_err)]

mod benchmark;
mod chain_spec;
mod cli;
mod command;
mod new_chain;
mod randomx;
mod service;

use std::process::ExitCode;

fn main() -> ExitCode {
    let result = command::run();
    assay_reference::code_cache::seal();
    let cause = match result {
        Ok(()) => return ExitCode::SUCCESS,
        // The SDK would call every message of the node's own "invalid input".
        Err(sc_cli::Error::Input(cause)) => cause,
        Err(error) => error.to_string(),
    };
    eprintln!("error: {cause}");
    ExitCode::FAILURE
}
