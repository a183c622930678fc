//! `relay check`.

use super::{arguments::Chain, expected::Expected};
use crate::{
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::{note, status_line},
};
use assay_formats::relay_proof::ProofFile;
use assay_header_chain::{Confirmed, Depth, Required, Status, Unmet};
use assay_relayer::{confirm, wait_for};
use assay_sdk::{
    Endpoint,
    relays::{Monero, Relay, Zcash},
};
use clap::value_parser;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    chain: Chain,
    /// What `prove` wrote, or `-`.
    proof_file: PathBuf,
    #[command(flatten)]
    expected: Expected,
    /// Pass at this many confirmations, where the tip has 1 [default: the block must be final].
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    confirmations: Option<u32>,
    /// The network that the relay must follow.
    #[arg(long, value_name = "NAME", default_value = "mainnet")]
    network: String,
    /// The greatest age of the relay's tip.
    #[arg(long, value_name = "SECONDS", default_value = "7200")]
    max_age: u64,
    /// Wait until the block is deep enough and the tip recent enough, however long that takes.
    #[arg(long)]
    wait_for: bool,
    /// Have the chain check it in a transaction too, which leaves an event.
    #[arg(long)]
    submit: bool,
}

impl Check {
    /// What is expected of the payment is checked first, so that nobody waits for a wrong one.
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self.chain {
            Chain::Zcash => {
                let proof = ProofFile::read(&self.proof_file)?;
                self.expected.check_zcash(&proof)?;
                self.check::<Zcash>(proof, Expected::report_zcash, options).await
            }
            Chain::Monero => {
                let proof = ProofFile::read(&self.proof_file)?;
                self.expected.check_monero(&proof, &self.network)?;
                self.check::<Monero>(proof, |it| self.expected.report_monero(it), options).await
            }
        }
    }

    async fn check<R: Relay>(
        &self,
        proof: R::Proof,
        report_of: impl FnOnce(R::Transaction) -> Report,
        options: &Options,
    ) -> Result<Report> {
        let confirmed = self.ask::<R>(&proof, options).await?;
        let report = report_of(confirmed.what)
            .with("network", &*self.network)
            .with("height", confirmed.height)
            .with("confirmations", confirmed.confirmations)
            .with("final", confirmed.is_final)
            .with("tip_time", confirmed.tip_time);
        if !self.submit {
            return Ok(report);
        }
        // No fork can replace a final block, so the call only needs to find it.
        let call = R::confirm(proof, self.confirmations.unwrap_or(1));
        Ok(report.receipt(options.sender().await?.submit(&call).await?.receipt))
    }

    async fn ask<R: Relay>(
        &self,
        proof: &R::Proof,
        options: &Options,
    ) -> Result<Confirmed<R::Transaction>> {
        let depth = self.confirmations.map_or(Depth::Final, Depth::Confirmations);
        let required = Required { network: &self.network, depth, max_age: self.max_age };
        let answer = if self.wait_for {
            wait_with_progress::<R>(&options.endpoint()?, proof, required).await
        } else {
            confirm::<R>(&options.connect().await?.latest().await?, proof, required).await
        };
        answer.map_err(|error| match error {
            assay_relayer::Error::Unmet { unmet: Unmet::RelayBehind { .. }, .. } => {
                Error::from(error).advising(format!("--max-age is {}", self.max_age))
            }
            other => other.into(),
        })
    }
}

/// A terminal gets one line that changes, and a log a line for each new tip.
async fn wait_with_progress<R: Relay>(
    endpoint: &Endpoint,
    proof: &R::Proof,
    required: Required<'_>,
) -> assay_relayer::Result<Confirmed<R::Transaction>> {
    let line = status_line();
    let mut last_tip = None;
    let height = R::height_of(proof);
    let show = |cause: &assay_relayer::Error, relay: &Status| {
        let (tip, last_final) = (relay.height, relay.final_height);
        let text = format!(
            "Waiting for block {height}, with the tip at {tip} and {last_final} final: {cause}"
        );
        if line.is_hidden() && last_tip.replace(relay.hash) != Some(relay.hash) {
            note(&text);
        }
        line.set_message(text);
    };
    let answer = wait_for::<R>(endpoint, proof, required, show).await;
    line.finish_and_clear();
    answer
}
