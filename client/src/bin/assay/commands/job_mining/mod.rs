//! `job mine`.

mod shift;

use super::{arguments::Resources, job::describe};
use crate::{options::Options, report::Report, terminal::note};
use assay_client::Result;
use assay_job::JobId;
use shift::Shift;

#[derive(clap::Args)]
pub struct Mine {
    id: JobId,
    /// Stop once so many shares are accepted [default: mine until the job ends].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    shares: Option<u64>,
    #[command(flatten)]
    resources: Resources,
}

impl Mine {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let (signer, chain) = (options.signer()?, options.connect().await?);
        let mut shift = Shift::begin(&self, &chain, signer).await?;
        let (chain, ending) = shift.work_to_the_end(chain, options).await?;
        match ending {
            Some(reason) if shift.accepted == 0 => return Err(reason),
            Some(reason) => note(format!("Stopped after {} shares: {reason}.", shift.accepted)),
            None => {}
        }
        let job = async { describe(chain.latest().await?, self.id).await };
        let report = job.await.map_err(|error| shift.with_totals(error))?;
        Ok(report
            .amount("accepted", shift.accepted)
            .amount("earned", shift.earned())
            .amount("fees", shift.fees))
    }
}
