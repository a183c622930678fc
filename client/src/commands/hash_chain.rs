//! Making and checking hash chains.

use super::advice::Advise;
use crate::{
    error::Result,
    options::Options,
    report::{Report, print_document},
    terminal::progress,
};
use assay_formats::{data, hash_chain_file::HashChainFile};
use assay_hash_chain::{Hash, MAX_SEGMENTS};
use assay_sdk::{
    calls,
    runtime::{self, hash_chain},
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Hash again and again, and write the proof file to standard output.
    Run {
        /// The 32 bytes that the first iteration hashes.
        #[arg(long, value_name = "HEX", value_parser = data::array_from_hex::<32>)]
        start: Hash,
        /// The length of the chain.
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
        iterations: u64,
        /// The length of a segment; the last may be shorter. 32 segments or more verify fastest.
        #[arg(long, value_name = "M", value_parser = clap::value_parser!(u64).range(1..))]
        every: u64,
    },
}

impl Command {
    pub fn run(self) -> Result<Report> {
        let Self::Run { start, iterations, every } = self;
        let segments = assay_hash_chain::segments(start, iterations, every)?;
        let segments = progress(segments.len() as u64, "segments").wrap_iter(segments).collect();
        print_document(&HashChainFile { start, segments }.to_json())
    }
}

#[derive(clap::Args)]
pub struct HashChain {
    /// A proof file from `assay hash-chain run`, or `-` for standard input.
    file: PathBuf,
}

impl HashChain {
    pub fn verify(&self) -> Result<Report> {
        let chain = self.read()?.proof().verify()?;
        Ok(Report::new().bytes("end", chain.end()).with("iterations", chain.iterations()))
    }

    pub async fn submit(&self, options: &Options) -> Result<Report> {
        let file = self.read()?;
        if file.segments.len() > MAX_SEGMENTS {
            return Err(assay_hash_chain::Error::TooManySegments.into());
        }
        let call = calls::verify_hash_chain(&file.proof());
        let outcome = options.sender().await?.submit(&call).await.advise(advice)?;
        let hash_chain::events::ChainVerified { end, iterations, .. } = outcome.event()?;
        Ok(Report::new().bytes("end", end).with("iterations", iterations).receipt(outcome.receipt))
    }

    fn read(&self) -> Result<HashChainFile> {
        Ok(HashChainFile::parse(data::read_bounded(&self.file)?)?)
    }
}

fn advice(error: &runtime::Error) -> Option<&'static str> {
    let is_too_long = *error == runtime::Error::HashChain(hash_chain::Error::TooManyIterations);
    is_too_long.then_some("send it in parts, each starting where the last one ends")
}
