//! `call`: sending any call of the chain's runtime.

use super::block::events_report;
use crate::{
    commands::advice::{Advise, sudo_advice},
    error::Result,
    options::Options,
    report::Report,
};
use assay_sdk::through_sudo;

pub const EXAMPLES: &str = "\
Examples:
  assay call 'System.remark { remark: 0x6869 }'
  assay call --sudo 'RandomX.enable_v2()'

A value is a number, true, a \"text\", bytes after 0x, an SS58 address, a list in ( ), a struct in { },
or a variant such as Id(0x...) or None().";

#[derive(clap::Args)]
pub struct Call {
    /// `Pallet.call { name: value }`, or a call's encoding after 0x.
    call: String,
    /// Have the sudo key dispatch it as root.
    #[arg(long)]
    sudo: bool,
    /// Send nothing, and show the most that it would cost.
    #[arg(long)]
    dry_run: bool,
}

impl Call {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let mut sender = options.sender().await?;
        let state = sender.chain().latest().await?;
        let call = state.parse_call(&self.call)?;
        let call = if self.sudo { through_sudo(call) } else { call };
        if self.dry_run {
            let quote = sender.quote(&call).await?;
            let base = state.base_weight()?;
            return Ok(Report::new()
                .money("fee", quote.fee)
                .amount("ref_time", quote.weight.ref_time.saturating_add(base.ref_time))
                .amount("proof_size", quote.weight.proof_size.saturating_add(base.proof_size)));
        }

        let outcome = sender.submit(&call).await.advise(sudo_advice)?;
        let events = events_report(outcome.described_events()?, options);
        Ok(Report::new().receipt(outcome.receipt).and(events))
    }
}
