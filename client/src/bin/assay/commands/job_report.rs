//! What the `job` commands show of a job.

use crate::report::Report;
use assay_client::Result;
use assay_job::{JobId, Scheme, Status};
use assay_sdk::State;
use serde_json::json;

/// A job's terms, totals and workers.
pub async fn describe(state: &State, id: JobId) -> Result<Report> {
    let job = state.job(id).await?;
    let terms = &job.terms;
    let report =
        Report::new().with("id", id).with("trie", job.trie).bytes("creator", job.creator.0);
    let report = match &terms.scheme {
        Scheme::Equihash { params } => {
            report.with("scheme", "equihash").with("params", params.to_string())
        }
        Scheme::RandomX { key, .. } => report.with("scheme", "randomx").bytes("key", key),
    };
    let report = report
        .bytes("seed", job.seed)
        .amount("difficulty", terms.difficulty)
        .amount("reward", terms.reward)
        .amount("budget", terms.budget)
        .amount("paid", terms.reward.saturating_mul(job.shares.into()))
        .with("max_workers", terms.max_workers)
        .with("deadline", job.deadline);
    let report = match job.status {
        Status::Open => {
            report.with("status", "open").bytes("root", state.trie_root(job.trie).await?.to_bytes())
        }
        Status::Closed { root, kept_until } => report
            .with("status", "closed")
            .with("kept_until", kept_until)
            .bytes("root", root.to_bytes()),
        Status::BeingCleared => report.with("status", "being-cleared"),
    };
    let workers = state.workers(id).await?.into_iter().map(|(account, worker)| {
        let shares = worker.shares.to_string();
        let work = terms.work_of(worker.shares).to_string();
        json!({"account": hex::encode(account.0), "shares": shares, "work": work})
    });
    Ok(report.amount("total_work", job.total_work()).with("workers", workers.collect::<Vec<_>>()))
}
