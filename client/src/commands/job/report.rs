//! What the `job` commands show of a job.

use crate::{error::Result, report::Report, terminal::note};
use assay_job::{JobId, Scheme, Status};
use assay_sdk::{Job, State};

/// Says if XMRig cannot mine a job.
pub fn warn_of_key(scheme: &Scheme) {
    const XMRIG_KEY_LEN: usize = 32;
    if let Scheme::RandomX { key, .. } = scheme
        && key.len() != XMRIG_KEY_LEN
    {
        note(format!(
            "warning: XMRig needs a key of {XMRIG_KEY_LEN} bytes, and this one has {}; only `assay job mine` can work on the job",
            key.len()
        ));
    }
}

/// A job's line in a list.
pub fn summary(id: JobId, job: &Job) -> Report {
    let status = match job.status {
        Status::Open => "open",
        Status::Closed { .. } => "closed",
        Status::BeingCleared => "being-cleared",
    };
    let scheme = match job.terms.scheme {
        Scheme::Equihash { .. } => "equihash",
        Scheme::RandomX { .. } => "randomx",
    };
    Report::new()
        .with("id", id)
        .with("status", status)
        .with("scheme", scheme)
        .amount("difficulty", job.terms.difficulty)
        .money("reward", job.terms.reward)
        .money("budget", job.terms.budget)
        .money("paid", job.terms.reward.saturating_mul(job.shares.into()))
        .with("deadline", job.deadline)
        .account("creator", job.creator)
}

/// A job's terms, totals and workers.
pub async fn describe(state: &State, id: JobId) -> Result<Report> {
    let job = state.job(id).await?;
    let report = match &job.terms.scheme {
        Scheme::Equihash { params } => summary(id, &job).with("params", params.to_string()),
        Scheme::RandomX { version, key } => {
            summary(id, &job).bytes("key", key).with("algorithm", version.to_string())
        }
    };
    let report = report
        .bytes("seed", job.seed)
        .with("max_workers", job.terms.max_workers)
        .with("trie", job.trie);
    let report = match job.status {
        Status::Open => report.bytes("root", state.trie_root(job.trie).await?.to_bytes()),
        Status::Closed { root, kept_until } => {
            report.bytes("root", root.to_bytes()).with("kept_until", kept_until)
        }
        Status::BeingCleared => report,
    };
    let workers = state.workers(id).await?.into_iter().map(|(account, worker)| {
        let row = Report::new().account("account", account).amount("shares", worker.shares);
        row.amount("work", job.terms.work_of(worker.shares))
    });
    Ok(report.amount("total_work", job.total_work()).rows("workers", workers))
}
