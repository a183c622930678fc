//! The Assay node.

// `sc_cli::Error` and `sc_service::Error` are large, and every command returns one, once.
#![allow(clippy::result_large_err)]

mod benchmark;
mod chain_spec;
mod cli;
mod command;
mod randomx;
mod rpc;
mod service;

use std::process::ExitCode;

fn main() -> ExitCode {
    match command::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
