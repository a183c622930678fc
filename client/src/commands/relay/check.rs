//! `relay check`.

use super::arguments::Chain;
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
};
use assay_formats::relay_proof::ProofFile;
use assay_header_chain::{Hash, Status};
use assay_relayer::{network_of, status_of};
use assay_sdk::relays::{Monero, Relay, Zcash};
use assay_zcash::Included;
use clap::value_parser;
use std::{path::PathBuf, time::UNIX_EPOCH};

#[derive(clap::Args)]
pub struct Check {
    chain: Chain,
    /// What `prove` wrote, or `-`.
    proof_file: PathBuf,
    /// Pass at this many confirmations, where the tip has 1 [default: the block must be final].
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    confirmations: Option<u32>,
    /// The network that the relay must follow.
    #[arg(long, value_name = "NAME", default_value = "mainnet")]
    network: String,
    /// The greatest age of the relay's tip.
    #[arg(long, value_name = "SECONDS", default_value = "7200")]
    max_age: u64,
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
        let relay = status_of::<R>(&state).await?;
        let is_final = confirmed.height <= relay.final_height;
        self.check_network(&relay)?;
        self.check_age(&relay)?;
        self.check_depth(confirmed.confirmations, is_final)?;

        let report = report_of(confirmed.what)
            .with("network", network_of(&relay))
            .with("height", confirmed.height)
            .with("confirmations", confirmed.confirmations)
            .with("final", is_final)
            .with("tip_time", confirmed.tip_time);
        if !self.submit {
            return Ok(report);
        }
        // No fork can replace a final block, so the call only needs to find it.
        let call = R::confirm(proof, self.confirmations.unwrap_or(1));
        Ok(report.receipt(options.sender().await?.submit(&call).await?.receipt))
    }

    fn check_network(&self, relay: &Status) -> Result<()> {
        let network = network_of(relay);
        if network == self.network {
            return Ok(());
        }
        let message =
            format!("the relay follows {network}, and not {}", self.network.escape_debug());
        Err(Error::refused("OtherNetwork", message)
            .advising(format!("--network {network} accepts that network's payments")))
    }

    fn check_age(&self, relay: &Status) -> Result<()> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let age = now.saturating_sub(relay.time);
        if age <= self.max_age {
            return Ok(());
        }
        let message = format!(
            "the relay has fallen behind: its tip is {age} seconds old, and --max-age is {}",
            self.max_age
        );
        Err(Error::refused("RelayBehind", message))
    }

    fn check_depth(&self, confirmations: u32, is_final: bool) -> Result<()> {
        match self.confirmations {
            Some(least) if confirmations < least => {
                let message =
                    format!("the transaction has {confirmations} of the {least} --confirmations");
                Err(Error::refused("TooFewConfirmations", message))
            }
            None if !is_final => {
                let advice =
                    format!("wait, or accept the risk with --confirmations {confirmations}");
                Err(Error::refused(
                    "NotFinal",
                    "a fork could still replace the transaction's block",
                )
                .advising(advice))
            }
            _ => Ok(()),
        }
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
