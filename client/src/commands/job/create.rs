//! `job create`.

use super::report::warn_of_key;
use crate::{
    amount::Amount,
    commands::{
        advice::Advise,
        arguments::{self, Hex},
        randomx_proof::ensure_enabled,
    },
    error::{Error, Result},
    options::Options,
    report::Report,
    terminal::note,
};
use assay_equihash::Params;
use assay_formats::data;
use assay_job::{Scheme, Terms};
use assay_randomx::{Key, Version};
use assay_sdk::{
    calls,
    runtime::{self, jobs::events, random_x},
};

/// The most places that a job gets unasked.
const USUAL_PLACES: u128 = 100;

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
    /// The most accounts that may take part. The deposit grows with it [default: up to 100, with a deposit within the budget].
    #[arg(long, value_name = "N")]
    max_workers: Option<u32>,
}

impl Create {
    pub async fn run(self, options: &Options) -> Result<Report> {
        let scheme = self.scheme()?;
        let mut sender = options.sender().await?;
        if let Scheme::RandomX { version, .. } = scheme {
            ensure_enabled(sender.chain(), version).await?;
        }
        let chain = sender.chain();
        let reward = self.reward.raw(chain.token())?;
        let budget = self.budget.raw(chain.token())?;
        let state = chain.latest().await?;
        let max_workers = match self.max_workers {
            Some(stated) => stated,
            None => {
                // A place is taken by a share, so more places than shares would stay empty.
                let shares = budget.checked_div(reward).unwrap_or_default();
                state.places_within(budget, shares.min(USUAL_PLACES) as u32).await?
            }
        };
        warn_of_key(&scheme);
        let deposit = chain.show(state.job_deposit(max_workers).await?);
        note(format!(
            "Beside its budget, the job holds a deposit of {deposit} for --max-workers {max_workers}, until it is cleared."
        ));

        let terms = Terms { scheme, difficulty: self.difficulty, reward, budget, max_workers };
        let call = calls::create_job(terms, self.blocks);
        let outcome = sender.submit(&call).await.advise(key_advice)?;
        let events::Created { id, trie, deadline, deposit, .. } = outcome.event()?;
        let report = Report::new().with("id", id).with("trie", trie).with("deadline", deadline);
        Ok(report
            .with("max_workers", max_workers)
            .money("deposit", deposit)
            .receipt(outcome.receipt))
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
