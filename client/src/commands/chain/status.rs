//! `status`: a chain at a glance.

use crate::{error::Result, options::Options, report::Report};
use assay_job::Status as JobStatus;
use assay_sdk::{
    Error, State,
    relays::{Monero, Relay, Zcash},
};
use serde_json::{Value, json};

/// A pallet's figures, or `None` if it has no state yet.
type Summary = assay_sdk::Result<Option<Value>>;

pub async fn run(options: &Options) -> Result<Report> {
    let chain = options.connect().await?;
    let state = chain.latest().await?;
    let finality = chain.finality().await?;
    let mut report = Report::new()
        .bytes("genesis", chain.genesis_hash())
        .with("best", finality.best)
        .with("finalized", finality.finalized)
        .with("stalled", finality.is_stalled)
        .with("runtime_version", state.runtime_version());

    let summaries = [
        ("validator_set", count("validators", state.validators().await)),
        ("randomx", count("keys", state.randomx_keys().await)),
        ("sum_trie", count("tries", state.tries().await)),
        ("snapshots", count("series", state.all_series().await)),
        ("jobs", jobs(&state).await),
        ("zcash_relay", relay::<Zcash>(&state).await),
        ("monero_relay", relay::<Monero>(&state).await),
    ];
    for (pallet, summary) in summaries {
        match summary {
            Ok(Some(figures)) => report = report.with(pallet, figures),
            // Another chain need not have all of Assay's pallets.
            Ok(None) | Err(Error::Incompatible { .. }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(report)
}

fn count<T>(name: &str, items: assay_sdk::Result<Vec<T>>) -> Summary {
    let count = items?.len();
    Ok((count > 0).then(|| json!({name: count})))
}

async fn jobs(state: &State) -> Summary {
    let jobs = state.jobs().await?;
    let open = jobs.iter().filter(|(_, job)| job.status == JobStatus::Open).count();
    Ok((!jobs.is_empty()).then(|| json!({"open": open, "ended": jobs.len() - open})))
}

async fn relay<R: Relay>(state: &State) -> Summary {
    let status = R::status(state).await?;
    Ok(status.map(|status| json!({"height": status.height, "final_height": status.final_height})))
}
