//! `relay`: following Zcash and Monero, and confirming their transactions.

mod arguments;
mod check;
mod expected;
mod follow;
mod prove;
mod start;

use crate::{error::Result, options::Options, report::Report, terminal::progress};
use arguments::Chain;
use assay_formats::header_file::{self, RawHeader};
use assay_header_chain::Status;
use assay_relayer::{network_of, status_of, submit_headers};
use assay_sdk::relays::{Monero, Relay, Zcash};
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  assay relay start monero --from http://127.0.0.1:18081 --height 3500000
  assay relay follow monero --from http://127.0.0.1:18081
  assay relay prove zcash --from http://127.0.0.1:8232 --cookie .cookie --txid HEX --output 0 > proof.json
  assay relay check zcash proof.json
  assay relay prove monero --from http://127.0.0.1:18081 --txid HEX --address ADDRESS --wallet-proof FILE > proof.json
  assay relay check monero proof.json --address ADDRESS --amount 1.25 --wait-for";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set a relay's checkpoint, through sudo.
    Start(start::Start),
    /// Send a node's headers to the relay, until stopped.
    Follow(follow::Follow),
    /// Send the headers of a file.
    Submit {
        chain: Chain,
        /// A file or `-`, with headers or blocks: each a line of hex, or a node's reply.
        file: PathBuf,
    },
    /// Show where a relay stands.
    Status { chain: Chain },
    /// Write the proof of a transaction, or of a payment in it, to standard output.
    Prove(prove::Prove),
    /// Ask the relay whether a proof's transaction is confirmed: in a final block of mainnet, under a recent tip.
    Check(check::Check),
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Start(start) => start.run(options).await,
            Self::Follow(follow) => follow.run(options).await,
            Self::Submit { chain: Chain::Zcash, file } => {
                submit::<Zcash>(&header_file::read(&file, RawHeader::zcash)?, options).await
            }
            Self::Submit { chain: Chain::Monero, file } => {
                submit::<Monero>(&header_file::read(&file, RawHeader::monero)?, options).await
            }
            Self::Status { chain: Chain::Zcash } => {
                status::<Zcash>(&options.connect().await?).await
            }
            Self::Status { chain: Chain::Monero } => {
                status::<Monero>(&options.connect().await?).await
            }
            Self::Prove(prove) => prove.run(options).await,
            Self::Check(check) => check.run(options).await,
        }
    }
}

async fn submit<R: Relay>(headers: &[(u64, RawHeader)], options: &Options) -> Result<Report> {
    let mut sender = options.sender().await?;
    let bar = progress(headers.len() as u64, "headers");
    let submitted = submit_headers::<R>(&mut sender, headers, |done| {
        bar.set_position(done.sent + done.skipped)
    });
    let submitted = submitted.await?;
    let report = status::<R>(sender.chain()).await?.amount("sent", submitted.sent);
    Ok(report.amount("skipped", submitted.skipped).money("fees", submitted.fees))
}

async fn status<R: Relay>(chain: &assay_sdk::Chain) -> Result<Report> {
    Ok(report_of(&status_of::<R>(&chain.latest().await?).await?))
}

fn report_of(status: &Status) -> Report {
    Report::new()
        .with("network", network_of(status))
        .with("height", status.height)
        .bytes("hash", status.hash)
        .with("time", status.time)
        .with("final_height", status.final_height)
        .with("first_height", status.first_height)
}
