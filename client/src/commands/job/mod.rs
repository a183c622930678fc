//! `job`: paying for work, and proving one's part in it.

mod create;
mod mining;
mod report;
mod rig;
mod serving;

use crate::{
    error::{Error, Result},
    options::Options,
    report::{Report, print_document},
};
use assay_formats::proof_file::{Form, json};
use assay_job::JobId;
use assay_sdk::{calls, runtime::jobs::events};
use assay_sum_trie::{Path, Query};
use create::Create;
use mining::Mine;
use report::{describe, summary};
use serving::Serve;

pub const EXAMPLES: &str = "\
Examples:
  assay job create --scheme equihash --difficulty 4 --reward 0.1 --budget 1ASY
  assay job mine 0 --shares 10 --signer //Bob
  assay job serve 0 --signer //Charlie
  assay job mine --pool 127.0.0.1:3333 --name attic
  assay job close 0
  assay job prove 0 --signer //Bob > bob.json
  assay trie verify bob.json --root ROOT --hex --key ACCOUNT --value ACCOUNT --weight 40";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Open a job. The signer puts up its budget and a deposit.
    Create(Create),
    /// Find shares, and send them as they come.
    Mine(Mine),
    /// Let many rigs work on a job by Stratum, and send their shares as the signer's.
    Serve(Serve),
    /// List the jobs that have not been cleared.
    List,
    /// Show a job, and its workers from the one with the most work.
    Show { id: JobId },
    /// Let more workers into the signer's job. The signer puts up their deposit.
    AddPlaces {
        id: JobId,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        places: u32,
    },
    /// Seal a job that is past its deadline or has spent its budget, and return what was not paid.
    Close { id: JobId },
    /// Print a proof of the signer's work. Its key and its value are both the account, in hex.
    Prove { id: JobId },
    /// Delete a closed job once its retention time is over, and get its deposit back.
    Clear { id: JobId },
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Create(create) => create.run(options).await,
            Self::Mine(mine) => mine.run(options).await,
            Self::Serve(serve) => serve.run(options).await,
            Self::List => {
                let jobs = options.connect().await?.latest().await?.jobs().await?;
                Ok(Report::new().rows("jobs", jobs.iter().map(|(id, job)| summary(*id, job))))
            }
            Self::Show { id } => describe(&options.connect().await?.latest().await?, id).await,
            Self::AddPlaces { id, places } => add_places(options, id, places).await,
            Self::Close { id } => close(options, id).await,
            Self::Prove { id } => prove(options, id).await,
            Self::Clear { id } => {
                let refunded = options.sender().await?.clear_job(id).await?;
                Ok(Report::new().money("refunded", refunded))
            }
        }
    }
}

async fn add_places(options: &Options, id: JobId, places: u32) -> Result<Report> {
    let outcome = options.sender().await?.submit(&calls::add_places(id, places)).await?;
    let events::PlacesAdded { max_workers, deposit, .. } = outcome.event()?;
    let report = Report::new().with("id", id).with("max_workers", max_workers);
    Ok(report.money("deposit", deposit).receipt(outcome.receipt))
}

async fn close(options: &Options, id: JobId) -> Result<Report> {
    let mut sender = options.sender().await?;
    let outcome = sender.submit(&calls::close_job(id)).await?;
    let events::Closed { returned, .. } = outcome.event()?;
    let job = async { describe(&sender.chain().at_number(outcome.receipt.block).await?, id).await };
    let report = job.await.map_err(|error| error.after(outcome.receipt))?;
    Ok(report.money("returned", returned).receipt(outcome.receipt))
}

async fn prove(options: &Options, id: JobId) -> Result<Report> {
    let account = options.signer()?.account().0;
    let chain = options.connect().await?;
    let state = chain.latest().await?;
    let witness = state.prove(state.job(id).await?.trie, Query::Key(Path::of(&account))).await?;
    if witness.claim.leaf().is_none() {
        let cause = format!("the signer has no share in job {id}");
        let advice = "`assay trie prove` proves an absence from the job's trie";
        return Err(Error::refused("NoShares", cause).advising(advice));
    }
    let mut file = json::write(&witness, Form::Full);
    file.key = Some(hex::encode(account));
    print_document(&file)
}
