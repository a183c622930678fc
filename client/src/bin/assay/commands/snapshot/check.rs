//! `snapshot check` and `snapshot check-sample`.

use super::{Draw, heading_report, series::heading_of};
use crate::{commands::arguments, options::Options, report::Report, terminal::note};
use assay_client::{Error, Result};
use assay_formats::data;
use assay_sdk::{SeriesId, calls};
use assay_snapshot::{Heading, MAX_SAMPLE_LEN, Receipt, Sample, Unit};
use assay_sum_trie::{Root, Witness};
use clap::ArgGroup;
use std::path::PathBuf;

/// Where the root and the unit come from.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("trusted").required(true)))]
pub struct Trusted {
    /// The root that you trust. No node is needed.
    #[arg(long, group = "trusted", value_name = "HEX", value_parser = arguments::root)]
    root: Option<Root>,
    /// The decimals that were published with that root [default: the receipt's, with a warning].
    #[arg(long, value_name = "N", conflicts_with = "series", allow_negative_numbers = true)]
    decimals: Option<i8>,
    /// The publisher's series on chain.
    #[arg(long, group = "trusted", value_name = "ID")]
    series: Option<SeriesId>,
    /// The snapshot's place in that series [default for a receipt: any].
    #[arg(long, value_name = "N", conflicts_with = "root")]
    index: Option<u32>,
}

/// A snapshot's place on chain.
struct Published {
    series: SeriesId,
    index: u32,
    time: u64,
}

impl Trusted {
    /// Checks that a sound receipt's `heading` is the one that was published with its `root`.
    async fn confirm(
        &self,
        options: &Options,
        root: Root,
        heading: &Heading,
    ) -> Result<Option<Published>> {
        if let Some(series) = self.series {
            return find(options, series, self.index, root, heading).await.map(Some);
        }
        let Some(decimals) = self.decimals else {
            note(
                "warning: the unit was not checked; compare the total with the published one, or give --decimals",
            );
            return Ok(None);
        };
        let unit = Unit { decimals, ..heading.unit.clone() };
        heading.check_against(&Heading { unit, ..heading.clone() })?;
        Ok(None)
    }
}

async fn find(
    options: &Options,
    series: SeriesId,
    wanted: Option<u32>,
    root: Root,
    heading: &Heading,
) -> Result<Published> {
    let snapshots = options.connect().await?.latest().await?.snapshots(series).await?;
    let mut published = None;
    for (index, snapshot) in &snapshots {
        let theirs = heading_of(snapshot);
        if snapshot.root.0 == root {
            heading.check_against(&theirs)?;
            if wanted.is_none_or(|wanted| wanted == *index) {
                published.get_or_insert(Published { series, index: *index, time: snapshot.time });
            }
        } else if !heading.label.is_empty() && theirs == *heading {
            note(format!(
                "warning: snapshot {index} has the same label and unit, but another root"
            ));
        }
    }
    let missing = match wanted {
        Some(index) => format!("series {series} does not have this root at index {index}"),
        None => format!(
            "series {series} has no snapshot with this root; it may be pruned, or in another series"
        ),
    };
    published.ok_or(Error::refused("UnknownSnapshot", missing))
}

fn snapshot_report(
    trusted: &Trusted,
    root: Root,
    heading: &Heading,
    published: Option<&Published>,
) -> Report {
    let is_unit_checked = trusted.series.is_some() || trusted.decimals.is_some();
    let report =
        heading_report(heading, root.digest().sum).with("unit_checked", is_unit_checked).root(root);
    match published {
        Some(&Published { series, index, time }) => {
            report.with("series", series).with("index", index).time("time", time)
        }
        None => report,
    }
}

#[derive(clap::Args)]
pub struct Check {
    /// One line of receipts.jsonl, or `-` for standard input.
    receipt: PathBuf,
    #[command(flatten)]
    trusted: Trusted,
    /// Refuse unless the receipt is for this key.
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    /// Have the chain check each leaf too. That makes the amount public.
    #[arg(long, conflicts_with = "root")]
    submit: bool,
}

impl Check {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let receipt = Receipt::parse(&data::read_bounded(&self.receipt)?)?;
        let root = self.trusted.root.unwrap_or(receipt.root);
        let checked = receipt.check(&root)?;
        if self.key.as_ref().is_some_and(|key| *key != receipt.key) {
            return Err(Error::refused("ClaimMismatch", "the receipt is for another key"));
        }
        let heading = receipt.heading();
        let published = self.trusted.confirm(options, root, &heading).await?;

        let snapshot = snapshot_report(&self.trusted, root, &heading, published.as_ref());
        let report = row_report(&receipt).amount("weight", checked.weight).and(snapshot);
        match published {
            Some(published) if self.submit => {
                Ok(report.receipts(submit(options, &published, checked.witnesses).await?))
            }
            _ => Ok(report),
        }
    }
}

fn row_report(receipt: &Receipt) -> Report {
    Report::new()
        .quoted("key", &receipt.key)
        .quoted("value", &receipt.value)
        .amount("amount", &receipt.amount)
}

async fn submit(
    options: &Options,
    published: &Published,
    witnesses: Vec<Witness>,
) -> Result<Vec<assay_sdk::Receipt>> {
    let mut sender = options.sender().await?;
    let mut sent = Vec::new();
    for Witness { root, claim, proof } in witnesses {
        let proof = proof.compact(root.format());
        let call = calls::verify_published_proof(published.series, published.index, claim, proof);
        let outcome =
            sender.submit(&call).await.map_err(|error| name_earlier(error.into(), &sent))?;
        sent.push(outcome.receipt);
    }
    Ok(sent)
}

fn name_earlier(error: Error, sent: &[assay_sdk::Receipt]) -> Error {
    if sent.is_empty() {
        return error;
    }
    let hashes = Vec::from_iter(sent.iter().map(|receipt| hex::encode(receipt.transaction)));
    error.advising(format!("these transactions had succeeded: {}", hashes.join(", ")))
}

#[derive(clap::Args)]
pub struct CheckSample {
    /// What `snapshot sample` wrote, or `-` for standard input.
    sample: PathBuf,
    #[command(flatten)]
    draw: Draw,
    #[command(flatten)]
    trusted: Trusted,
}

impl CheckSample {
    pub async fn run(self, options: &Options) -> Result<Report> {
        if self.trusted.series.is_some() && self.trusted.index.is_none() {
            let cause = "give --index too, or a root that was published after your seed would pass";
            return Err(Error::usage("Usage", cause));
        }
        let sample = Sample::parse(&data::read_up_to(&self.sample, MAX_SAMPLE_LEN)?)?;
        let stated = sample.rows.first().map(|row| row.receipt.root);
        let root = self
            .trusted
            .root
            .or(stated)
            .ok_or(Error::refused("NotDrawn", "the sample has no rows"))?;
        let heading = sample.check(&root, &self.draw.seed, self.draw.count)?;
        let published = self.trusted.confirm(options, root, &heading).await?;
        let rows = sample.rows.iter().map(|row| row_report(&row.receipt));
        Ok(snapshot_report(&self.trusted, root, &heading, published.as_ref()).rows("rows", rows))
    }
}
