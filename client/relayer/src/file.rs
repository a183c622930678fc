//! Submitting the headers of a file.

use crate::{
    batch::BatchLimit,
    error::{Error, Result},
    source::status_of,
};
use assay_formats::header_file::RawHeader;
use assay_header_chain::{Error as ChainError, Height};
use assay_sdk::{
    Balance, Sender, State,
    relays::{Relay, max_batch_bytes},
};
use std::iter::once;

/// The most hashes that one request asks about.
const IDS_PER_REQUEST: usize = 4_096;

/// A header, after the number of its line.
type Line = (u64, RawHeader);

/// How far a file has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submitted {
    /// The headers that were sent.
    pub sent: u64,
    /// The headers that the relay had, or that lead to one that it had.
    pub skipped: u64,
    /// What was paid.
    pub fees: Balance,
}

/// Sends those of a file's `headers` that the relay lacks, in their order. They may be of several branches.
///
/// If one is invalid, those before it are still sent, and the error names its line.
pub async fn submit_headers<R: Relay>(
    sender: &mut Sender,
    headers: &[Line],
    mut on_progress: impl FnMut(Submitted),
) -> Result<Submitted> {
    let mut submitted = Submitted::default();
    let mut limit = BatchLimit::default();
    for branch in headers.chunk_by(|(_, parent), (_, child)| child.parent == parent.id) {
        let state = sender.chain().latest().await?;
        let final_height = status_of::<R>(&state).await?.final_height;
        let known = count_known::<R>(&state, branch).await?;
        let (known, mut height) = known.ok_or_else(|| at(branch, ChainError::UnknownParent))?;
        let mut rest = &branch[known..];
        if !rest.is_empty() && height < final_height {
            return Err(at(rest, ChainError::ForkTooDeep));
        }
        submitted.skipped += known as u64;

        while !rest.is_empty() {
            let state = sender.chain().latest().await?;
            let allowed = R::batch_limit(&state, height.saturating_add(1)).await?;
            let lengths = rest.iter().take(allowed as usize).map(|(_, header)| header.bytes.len());
            let (batch, later) = rest.split_at(limit.count(lengths, max_batch_bytes(&state)?));
            let call = R::submit(batch.iter().map(|(_, header)| header.bytes.clone()).collect());
            let outcome = match sender.submit(&call).await {
                Ok(outcome) => outcome,
                Err(error) if limit.halve_after::<R>(batch.len(), &error) => {
                    submitted.fees += error.receipt().map_or(0, |receipt| receipt.fee);
                    continue;
                }
                Err(error) => return Err(at(batch, error)),
            };

            submitted.sent += batch.len() as u64;
            submitted.fees += outcome.receipt.fee;
            on_progress(submitted);
            height = height.saturating_add(batch.len() as u32);
            rest = later;
        }
    }
    Ok(submitted)
}

/// How many of `branch` need not be sent, and the height that the others go on from.
async fn count_known<R: Relay>(state: &State, branch: &[Line]) -> Result<Option<(usize, Height)>> {
    let ids = branch.iter().map(|(_, header)| header.id);
    let ids: Vec<_> = once(branch[0].1.parent).chain(ids).collect();
    for (number, chunk) in ids.chunks(IDS_PER_REQUEST).enumerate().rev() {
        if let Some(known) = R::last_known(state, chunk.into(), 0).await? {
            return Ok(Some((number * IDS_PER_REQUEST + known.index as usize, known.height)));
        }
    }
    Ok(None)
}

fn at(lines: &[Line], cause: impl Into<Error>) -> Error {
    Error::FromLine { line: lines[0].0, cause: Box::new(cause.into()) }
}
