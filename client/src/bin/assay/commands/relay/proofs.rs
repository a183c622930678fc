//! `relay prove` and `relay check`.

use super::arguments::{Chain, SourceLogin};
use crate::{
    options::Options,
    report::{Report, print_document},
    terminal::note,
};
use assay_client::{Error, Result};
use assay_formats::{data::array_from_hex, relay_proof::ProofFile};
use assay_header_chain::Hash;
use assay_relayer::{MoneroSource, Source, ZcashSource};
use assay_sdk::relays::{Monero, Relay, Zcash};
use assay_zcash::Included;
use std::{path::PathBuf, time::UNIX_EPOCH};

/// The seconds without a block after which a relay has surely fallen behind.
const STALE_AGE: u64 = 2 * 60 * 60;

#[derive(clap::Args)]
pub struct Prove {
    chain: Chain,
    /// The JSON-RPC of Zebra, of monerod, or of zcashd with -txindex.
    #[arg(long, value_name = "URL")]
    from: String,
    #[command(flatten)]
    login: SourceLogin,
    /// The transaction's id, as explorers show it.
    #[arg(long, value_name = "HEX")]
    txid: String,
    /// Also prove the amount and the script of this transparent Zcash output, counted from 0.
    #[arg(long, value_name = "N")]
    output: Option<u32>,
}

impl Prove {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let txid = array_from_hex(&self.txid)?;
        if self.chain == Chain::Monero {
            if self.output.is_some() {
                return Err(Error::usage("Usage", "a Monero proof cannot show an output"));
            }
            let source: MoneroSource = self.login.source(&self.from, options)?;
            return print_document(&source.prove(txid).await?.to_json()?);
        }
        let source: ZcashSource = self.login.source(&self.from, options)?;
        let mut proof = source.prove(txid).await?;
        if let Some(index) = self.output {
            proof.transaction.output(index).map_err(assay_formats::Error::from)?;
            proof.output = Some(index);
        }
        print_document(&proof.to_json()?)
    }
}

#[derive(clap::Args)]
pub struct Check {
    chain: Chain,
    /// What `prove` wrote, or `-`.
    proof_file: PathBuf,
    /// The fewest confirmations that pass. A transaction in the tip has 1.
    #[arg(long, value_name = "N", default_value = "1")]
    confirmations: u32,
    /// Refuse the answer of a relay whose tip is older than this.
    #[arg(long, value_name = "SECONDS")]
    max_age: Option<u64>,
    /// Have the chain check it in a transaction too, which leaves an event.
    #[arg(long)]
    submit: bool,
}

impl Check {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self.chain {
            Chain::Zcash => self.check::<Zcash>(report_zcash, options).await,
            Chain::Monero => self.check::<Monero>(report_txid, options).await,
        }
    }

    async fn check<R: Relay<Proof: ProofFile>>(
        &self,
        report_of: fn(R::Transaction) -> Report,
        options: &Options,
    ) -> Result<Report> {
        let proof = R::Proof::read(&self.proof_file)?;
        let state = options.connect().await?.latest().await?;
        let confirmed = R::check(&state, proof.clone()).await?;
        self.check_age(confirmed.tip_time)?;
        if confirmed.confirmations < self.confirmations {
            let message = format!(
                "the transaction has {} of {} confirmations",
                confirmed.confirmations, self.confirmations
            );
            return Err(Error::refused("TooFewConfirmations", message));
        }

        let report = report_of(confirmed.what)
            .with("height", confirmed.height)
            .with("confirmations", confirmed.confirmations)
            .with("tip_time", confirmed.tip_time);
        if !self.submit {
            return Ok(report);
        }
        let call = R::confirm(proof, self.confirmations);
        Ok(report.receipt(options.sender().await?.submit(&call).await?.receipt))
    }

    fn check_age(&self, tip_time: u64) -> Result<()> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let age = now.saturating_sub(tip_time);
        let behind = format!("the relay has fallen behind: its tip is {age} seconds old");
        match self.max_age {
            Some(most) if age > most => return Err(Error::refused("RelayBehind", behind)),
            None if age > STALE_AGE => {
                note(format!("warning: {behind}, and may have been replaced"))
            }
            _ => {}
        }
        Ok(())
    }
}

fn report_txid(txid: Hash) -> Report {
    Report::new().bytes("txid", txid)
}

fn report_zcash(Included { txid, output }: Included) -> Report {
    let report = report_txid(txid);
    let Some(output) = output else { return report };
    report
        .with("output", output.index)
        .amount("amount", output.amount)
        .bytes("script", output.script)
}
