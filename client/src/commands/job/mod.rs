//! `job`: paying for work, and proving one's part in it.

mod mining;
mod report;

use crate::{
    amount::Amount,
    commands::{
        advice::Advise,
        arguments::{self, Hex},
        randomx_proof::ensure_enabled,
    },
    error::{Error, Result},
    options::Options,
    report::{Report, print_document},
};
use assay_equihash::Params;
use assay_formats::{
    data,
    proof_file::{Form, json},
};
use assay_job::{JobId, Scheme, Terms};
use assay_randomx::{Key, Version};
use assay_sdk::{
    calls,
    runtime::{self, jobs::events, random_x},
};
use assay_sum_trie::{Path, Query};
use mining::Mine;
use report::{describe, summary};

pub const EXAMPLES: &str = "\
Examples:
  assay job create --scheme equihash --difficulty 4 --reward 0.1 --budget 1ASY
  assay job mine 0 --shares 10 --signer //Bob
  assay job close 0
  assay job prove 0 --signer //Bob > bob.json
  assay trie verify bob.json --root ROOT --hex --key ACCOUNT --value ACCOUNT --weight 40";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Open a job. The signer puts up its budget and a deposit.
    Create(Create),
    /// Find shares, and send them as they come.
    Mine(Mine),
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemeName {
    Equihash,
    Randomx,
}

#[derive(clap::Args)]
pub struct Create {
    /// The kind of work.
    #[arg(long, value_enum)]
    scheme: SchemeName,
    /// For Equihash, the pair n,k [default: 200,9].
    #[arg(long, value_name = "N,K")]
    params: Option<String>,
    /// For RandomX, an active key.
    #[arg(long, value_name = "HEX", value_parser = data::from_hex)]
    key: Option<Hex>,
    /// For RandomX, its version [default: v1].
    #[arg(long, value_parser = arguments::algorithm())]
    algorithm: Option<Version>,
    /// One hash or solution in so many is a share.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    difficulty: u64,
    /// What each share pays: tokens, such as 0.1 or 2ASY, or a whole number of the smallest unit.
    #[arg(long, value_name = "AMOUNT")]
    reward: Amount,
    /// What is held to pay for shares.
    #[arg(long, value_name = "AMOUNT")]
    budget: Amount,
    /// How many blocks it takes shares for. The default is a day.
    #[arg(long, value_name = "N", default_value = "14400")]
    blocks: u32,
    /// The most accounts that may take part. The deposit grows with it.
    #[arg(long, value_name = "N", default_value = "100")]
    max_workers: u32,
}

impl Command {
    pub async fn run(self, options: &Options) -> Result<Report> {
        match self {
            Self::Create(create) => create.run(options).await,
            Self::Mine(mine) => mine.run(options).await,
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

impl Create {
    async fn run(self, options: &Options) -> Result<Report> {
        let scheme = self.scheme()?;
        let mut sender = options.sender().await?;
        if let Scheme::RandomX { version, .. } = scheme {
            ensure_enabled(sender.chain(), version).await?;
        }
        let terms = Terms {
            scheme,
            difficulty: self.difficulty,
            reward: self.reward.raw(sender.chain().token())?,
            budget: self.budget.raw(sender.chain().token())?,
            max_workers: self.max_workers,
        };
        let call = calls::create_job(terms, self.blocks);
        let outcome = sender.submit(&call).await.advise(key_advice)?;
        let events::Created { id, trie, deadline, deposit, .. } = outcome.event()?;
        let report = Report::new().with("id", id).with("trie", trie).with("deadline", deadline);
        Ok(report.money("deposit", deposit).receipt(outcome.receipt))
    }

    fn scheme(&self) -> Result<Scheme> {
        let misuse = |cause| Err(Error::usage("Usage", cause));
        match (self.scheme, &self.params, &self.key) {
            (SchemeName::Equihash, ..) if self.algorithm.is_some() => {
                misuse("--algorithm is for --scheme randomx")
            }
            (SchemeName::Equihash, params, None) => {
                let params = params.as_deref().map_or(Ok(Params::N200K9), arguments::params)?;
                Ok(Scheme::Equihash { params })
            }
            (SchemeName::Randomx, None, Some(key)) => {
                let key = Key::new(key)?.bytes().to_vec().try_into().unwrap_or_default();
                Ok(Scheme::RandomX { version: self.algorithm.unwrap_or(Version::V1), key })
            }
            (SchemeName::Equihash, ..) => misuse("--key is for --scheme randomx"),
            (SchemeName::Randomx, Some(_), _) => misuse("--params is for --scheme equihash"),
            (SchemeName::Randomx, ..) => misuse("--scheme randomx needs --key"),
        }
    }
}

fn key_advice(error: &runtime::Error) -> Option<&'static str> {
    let runtime::Error::RandomX(error) = error else { return None };
    let is_about_the_key =
        matches!(error, random_x::Error::UnknownKey | random_x::Error::KeyRetired);
    is_about_the_key.then_some("see `assay randomx keys` and `assay randomx add-key`")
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
