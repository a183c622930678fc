//! `block` and `tx`.

use crate::{
    commands::block_argument::BlockId,
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::shortened,
};
use assay_formats::data;
use assay_sdk::{Described, Extrinsic};

/// Arguments can hold a whole runtime. Programs get all of them.
const MAX_SHOWN_CHARS: usize = 400;

#[derive(clap::Args)]
pub struct Block {
    /// Its number or hash [default: the latest].
    block: Option<BlockId>,
}

impl Block {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let chain = options.connect().await?;
        let hash = match self.block {
            Some(block) => block.hash_on(&chain).await?,
            None => chain.latest_hash().await?,
        };
        let block = chain.block(hash).await?;
        let extrinsics = block.extrinsics.into_iter().map(|it| extrinsic_report(it, options));
        Ok(Report::new()
            .with("block", block.number)
            .bytes("hash", block.hash)
            .and(events_report(block.events, options))
            .sections("extrinsics", extrinsics))
    }
}

#[derive(clap::Args)]
pub struct Transaction {
    /// The hash that a command printed as `transaction`.
    #[arg(value_parser = data::array_from_hex::<32>)]
    hash: [u8; 32],
    /// How many of the newest blocks to search.
    #[arg(long, value_name = "N", default_value = "1000")]
    blocks: u64,
}

impl Transaction {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let chain = options.connect().await?;
        let hash = self.hash.into();
        let unknown = || {
            let cause = format!("none of the newest {} blocks holds that transaction", self.blocks);
            Error::refused("UnknownTransaction", cause)
                .advising("it may still be in the pool; --blocks searches further back")
        };
        let holder = chain.find_transaction(hash, self.blocks).await?.ok_or_else(unknown)?;
        let block = chain.block(holder).await.map_err(|error| {
            Error::from(error).advising(format!("the transaction is in block {holder:x}"))
        })?;
        let extrinsic = block.extrinsics.into_iter().find(|extrinsic| extrinsic.hash == hash);
        let report = extrinsic_report(extrinsic.ok_or_else(unknown)?, options);
        Ok(Report::new().with("block", block.number).and(report))
    }
}

fn extrinsic_report(extrinsic: Extrinsic, options: &Options) -> Report {
    let mut report = Report::new().with("index", extrinsic.index);
    report = report.bytes("transaction", extrinsic.hash);
    if let Some(signer) = extrinsic.signer {
        report = report.account("signer", signer);
    }
    report = report
        .quoted("call", extrinsic.call.name)
        .quoted("arguments", fields_of(extrinsic.call.fields, options))
        .money("fee", extrinsic.fee);
    report = match extrinsic.failure.map(Error::from) {
        Some(Error { code, message, .. }) => {
            report.with("outcome", "failed").quoted("code", code).quoted("cause", message)
        }
        None => report.with("outcome", "succeeded"),
    };
    report.and(events_report(extrinsic.events, options))
}

pub fn events_report(events: Vec<Described>, options: &Options) -> Report {
    let row = |event: Described| {
        Report::new().quoted("event", event.name).quoted("fields", fields_of(event.fields, options))
    };
    Report::new().rows("events", events.into_iter().map(row))
}

fn fields_of(text: String, options: &Options) -> String {
    if options.json { text } else { shortened(&text, MAX_SHOWN_CHARS) }
}
