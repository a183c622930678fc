//! `snapshot check`.

use super::trusted::{Anchor, Published, Trusted};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::{data, quoted_list};
use assay_sdk::{Sender, TransactionReceipt, calls};
use assay_snapshot::Receipt;
use assay_sum_trie::ProvenClaim;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    /// One line of receipts.jsonl, or one for each asset, or `-` for standard input.
    receipt: PathBuf,
    /// Your own key, such as your e-mail address. It is required, and the receipt must be for it.
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    #[command(flatten)]
    trusted: Trusted,
    /// Have the chain check each leaf too. That makes the amount public.
    #[arg(long, conflicts_with = "root")]
    submit: bool,
}

/// A receipt that has passed.
struct Passed {
    report: Report,
    published: Option<Published>,
    witnesses: Vec<ProvenClaim>,
}

impl Check {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let receipts = Receipt::parse_all(&data::read_bounded(&self.receipt)?)?;
        let Some(key) = &self.key else {
            let claimed = quoted_list(&[receipts[0].key.clone()]);
            let cause = format!("give your own key with --key; the receipt claims {claimed}");
            return Err(Error::usage("Usage", cause));
        };
        ensure_one_each(receipts.len(), self.trusted.count())?;
        let anchors = self.trusted.anchors(options).await?;
        let all_passed = match (&receipts[..], &anchors[..]) {
            ([receipt], [anchor]) => vec![check(receipt, key, anchor)?],
            _ => check_all(&receipts, key, anchors)?,
        };

        // No amount is made public until every receipt has passed.
        let mut sender = if self.submit { Some(options.sender().await?) } else { None };
        let mut sent = Vec::new();
        let mut reports = Vec::new();
        for Passed { report, published, witnesses } in all_passed {
            if let (Some(sender), Some(published)) = (&mut sender, published) {
                let submitted = submit(sender, &published, witnesses, &mut sent).await;
                submitted.map_err(|error| name_earlier(error, &sent))?;
            }
            reports.push(report);
        }
        let report = match <[_; 1]>::try_from(reports) {
            Ok([report]) => report,
            Err(reports) => Report::new().quoted("key", key).sections("receipts", reports),
        };
        Ok(if self.submit { report.receipts(sent) } else { report })
    }
}

fn check(receipt: &Receipt, key: &str, anchor: &Anchor) -> Result<Passed> {
    let reference = anchor.resolve(receipt.root, &receipt.heading())?;
    let checked = receipt.check(key, &reference.root, &reference.unit)?;
    let report = Report::new()
        .quoted("key", &receipt.key)
        .quoted("value", &receipt.value)
        .amount("amount", &receipt.amount)
        .amount("weight", checked.weight)
        .and(reference.report(&receipt.heading()));
    Ok(Passed { report, published: reference.published, witnesses: checked.witnesses })
}

/// Each receipt must have an anchor of its own, and each anchor a receipt, so that no asset is left out.
fn ensure_one_each(found: usize, expected: usize) -> Result<()> {
    if found > expected {
        let cause = format!("the file has {found} receipts; give a --root or --series for each");
        return Err(Error::usage("Usage", cause));
    }
    if found < expected {
        let cause = format!("the file has receipts for only {found} of the {expected} snapshots");
        return Err(Error::refused("MissingReceipt", cause));
    }
    Ok(())
}

fn check_all(receipts: &[Receipt], key: &str, mut anchors: Vec<Anchor>) -> Result<Vec<Passed>> {
    let mut all_passed = Vec::new();
    for (number, receipt) in (1..).zip(receipts) {
        let anchor = take_anchor(&mut anchors, receipt);
        let passed = anchor.and_then(|anchor| check(receipt, key, &anchor));
        all_passed.push(passed.map_err(|error| error.about(format!("receipt {number}")))?);
    }
    Ok(all_passed)
}

fn take_anchor(anchors: &mut Vec<Anchor>, receipt: &Receipt) -> Result<Anchor> {
    let cause = "its root is of no --root or --series, or of one that an earlier receipt has taken";
    let position = anchors.iter().position(|anchor| anchor.has_root(receipt.root));
    let position = position.ok_or_else(|| Error::refused("RootMismatch", cause))?;
    Ok(anchors.remove(position))
}

async fn submit(
    sender: &mut Sender,
    published: &Published,
    witnesses: Vec<ProvenClaim>,
    sent: &mut Vec<TransactionReceipt>,
) -> Result<()> {
    for ProvenClaim { root, claim, proof } in witnesses {
        let proof = proof.compact(root.format());
        let call = calls::verify_published_proof(published.series, published.index, claim, proof);
        sent.push(sender.submit(&call).await?.receipt);
    }
    Ok(())
}

fn name_earlier(error: Error, sent: &[TransactionReceipt]) -> Error {
    if sent.is_empty() {
        return error;
    }
    let hashes = Vec::from_iter(sent.iter().map(|receipt| hex::encode(receipt.transaction)));
    error.advising(format!("these transactions had succeeded: {}", hashes.join(", ")))
}
