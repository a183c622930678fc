//! `snapshot check`.

use super::trusted::{Published, Trusted};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::{data, quoted_list};
use assay_sdk::calls;
use assay_snapshot::Receipt;
use assay_sum_trie::ProvenClaim;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    /// One line of receipts.jsonl, or `-` for standard input.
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

impl Check {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let receipt = Receipt::parse(&data::read_bounded(&self.receipt)?)?;
        let Some(key) = &self.key else {
            let claimed = quoted_list(&[receipt.key]);
            let cause = format!("give your own key with --key; the receipt claims {claimed}");
            return Err(Error::usage("Usage", cause));
        };
        let reference = self.trusted.resolve(options, receipt.root, &receipt.heading()).await?;
        let checked = receipt.check(key, &reference.root, &reference.unit)?;

        let report = Report::new()
            .quoted("key", &receipt.key)
            .quoted("value", &receipt.value)
            .amount("amount", &receipt.amount)
            .amount("weight", checked.weight)
            .and(reference.report(&receipt.heading()));
        match reference.published {
            Some(published) if self.submit => {
                Ok(report.receipts(submit(options, &published, checked.witnesses).await?))
            }
            _ => Ok(report),
        }
    }
}

async fn submit(
    options: &Options,
    published: &Published,
    witnesses: Vec<ProvenClaim>,
) -> Result<Vec<assay_sdk::TransactionReceipt>> {
    let mut sender = options.sender().await?;
    let mut sent = Vec::new();
    for ProvenClaim { root, claim, proof } in witnesses {
        let proof = proof.compact(root.format());
        let call = calls::verify_published_proof(published.series, published.index, claim, proof);
        let outcome =
            sender.submit(&call).await.map_err(|error| name_earlier(error.into(), &sent))?;
        sent.push(outcome.receipt);
    }
    Ok(sent)
}

fn name_earlier(error: Error, sent: &[assay_sdk::TransactionReceipt]) -> Error {
    if sent.is_empty() {
        return error;
    }
    let hashes = Vec::from_iter(sent.iter().map(|receipt| hex::encode(receipt.transaction)));
    error.advising(format!("these transactions had succeeded: {}", hashes.join(", ")))
}
