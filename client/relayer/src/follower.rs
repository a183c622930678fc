//! Keeping a relay level with a source.

use crate::{
    error::{Error, Result},
    source::{Source, network_of, status_of},
};
use assay_formats::header_file::RawHeader;
use assay_header_chain::{Error as ChainError, Hash, Height, MAX_SECONDS_AHEAD, Status};
use assay_sdk::{Balance, Endpoint, Rejection, Sender, Signer, State, Stop, relays::Relay};
use std::time::{Duration, Instant, UNIX_EPOCH};

/// The failures in a row after which a follower that is to end gives up.
const MAX_FAILURES_ONCE: u32 = 4;
/// The longest pause after a failure.
const MAX_PAUSE: Duration = Duration::from_secs(30);

/// Where a relay and its source stand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The relay.
    pub relay: Status,
    /// The height of the source's tip.
    pub source_height: Height,
    /// The headers that this follower has sent.
    pub sent: u64,
    /// What it has paid.
    pub fees: Balance,
}

impl Progress {
    /// The blocks by which the relay is behind the source.
    pub fn lag(&self) -> u32 {
        self.source_height.saturating_sub(self.relay.height)
    }
}

/// What a follower tells as it goes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// It has looked at both.
    Progress(&'a Progress),
    /// It will try again after this failure.
    Retrying(&'a Error),
}

/// Sends a source's headers to its relay. It keeps no state of its own, so it can start and stop at any time.
pub struct Follower<S> {
    source: S,
    endpoint: Endpoint,
    signer: Signer,
    tip: Balance,
    interval: Duration,
    ends_at_tip: bool,
}

/// What lasts from one round to the next.
#[derive(Default)]
struct Run {
    sender: Option<Sender>,
    /// Fetched while the last batch waited for its block.
    next_batch: Vec<RawHeader>,
    progress: Option<Progress>,
    sent: u64,
    fees: Balance,
}

impl<S: Source> Follower<S> {
    /// Follows `source` for as long as it is not stopped, and looks every five seconds.
    pub fn new(source: S, endpoint: Endpoint, signer: Signer) -> Self {
        let interval = Duration::from_secs(5);
        Self { source, endpoint, signer, tip: 0, interval, ends_at_tip: false }
    }

    /// Ends once the relay has the source's tip, or after a few failures in a row.
    pub fn once(self) -> Self {
        Self { ends_at_tip: true, ..self }
    }

    /// Sets how long it waits when there is nothing to send.
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Adds `tip` to the fee of each batch.
    pub fn with_tip(self, tip: Balance) -> Self {
        Self { tip, ..self }
    }

    /// Follows until `stop`, and gives what it last saw. It outlasts any failure that can pass.
    pub async fn run(&self, stop: &Stop, mut on_event: impl FnMut(Event<'_>)) -> Result<Progress> {
        let mut run = Run::default();
        let mut failures = 0;
        while !stop.is_requested() {
            let pause = match self.round(&mut run, &mut on_event).await {
                Ok(true) if self.ends_at_tip => break,
                Ok(is_level) => {
                    failures = 0;
                    if is_level { self.interval } else { Duration::ZERO }
                }
                Err(error) => {
                    failures += 1;
                    let gives_up = self.ends_at_tip && failures == MAX_FAILURES_ONCE;
                    if gives_up || !self.can_pass(&error) {
                        return Err(error);
                    }
                    on_event(Event::Retrying(&error));
                    MAX_PAUSE.min(Duration::from_millis(125) * (1 << failures.min(10)))
                }
            };
            sleep(pause, stop).await;
        }
        run.progress.ok_or(assay_sdk::Error::Stopped.into())
    }

    fn can_pass(&self, error: &Error) -> bool {
        match error {
            Error::Unavailable(_) | Error::Absent(_) | Error::SourceChanged => true,
            Error::UnexpectedAnswer(_) => true,
            Error::UnreadableLogin { .. } | Error::InvalidLogin => true,
            Error::Refused(ChainError::TimeInFuture) => true,
            // The right node may come back to that address.
            Error::OtherNetwork { .. } => !self.ends_at_tip,
            Error::Chain(assay_sdk::Error::Rejected(rejection)) => {
                *rejection != Rejection::CannotPayFee
            }
            Error::Chain(error) => {
                error.node_error().is_some()
                    || error.pallet_error().is_some_and(S::Relay::may_pass_later)
            }
            _ => false,
        }
    }

    /// Sends one batch, or tells that the relay has all that the source does. A failure drops the connection.
    async fn round(&self, run: &mut Run, on_event: &mut impl FnMut(Event<'_>)) -> Result<bool> {
        let mut sender = match run.sender.take() {
            Some(sender) => sender,
            None => self.connect().await?,
        };
        let state = sender.chain().latest().await?;
        let relay = status_of::<S::Relay>(&state).await?;
        self.check_network(&relay).await?;
        let source_height = self.source.height().await?;
        let shared = self.last_shared(&state, &relay, source_height).await?;

        let progress = Progress { relay, source_height, sent: run.sent, fees: run.fees };
        on_event(Event::Progress(run.progress.insert(progress)));
        let shared = shared.filter(|(height, _)| *height < source_height);
        if let Some((height, hash)) = shared {
            let mut batch = std::mem::take(&mut run.next_batch);
            if batch.first().is_none_or(|first| first.parent != hash) {
                batch = self.fetch(&state, height, source_height).await?;
            }
            if batch.first().is_none_or(|first| first.parent != hash) {
                return Err(Error::SourceChanged);
            }

            let len = batch.len() as u32;
            let call = S::Relay::submit(batch.into_iter().map(|header| header.bytes).collect());
            let (outcome, next_batch) =
                tokio::join!(sender.submit(&call), self.fetch(&state, height + len, source_height));
            let receipt =
                outcome.as_ref().map_or_else(|error| error.receipt(), |it| Some(it.receipt));
            run.fees += receipt.map_or(0, |receipt| receipt.fee);
            outcome?;
            run.sent += u64::from(len);
            run.next_batch = next_batch.unwrap_or_default();
        }
        run.sender = Some(sender);
        Ok(shared.is_none())
    }

    async fn connect(&self) -> Result<Sender> {
        let chain = self.endpoint.connect().await?;
        let sender = chain.sender(self.signer.clone()).await?.with_tip(self.tip);
        // A batch whose answer was lost may still be in the pool, and must not be paid for twice.
        sender.wait_for_pending().await?;
        Ok(sender)
    }

    /// Another node may have taken the source's address since the last round.
    async fn check_network(&self, relay: &Status) -> Result<()> {
        let source_network = self.source.network().await?;
        let relay_network = network_of(relay);
        if source_network != relay_network {
            return Err(Error::OtherNetwork { source_network, relay_network });
        }
        Ok(())
    }

    /// The source's highest block that the relay has, on any branch. `None` if the source is still below the final one.
    async fn last_shared(
        &self,
        state: &State,
        relay: &Status,
        source_height: Height,
    ) -> Result<Option<(Height, Hash)>> {
        if source_height < relay.final_height {
            return Ok(None);
        }
        if source_height >= relay.height && self.source.hash_at(relay.height).await? == relay.hash {
            return Ok(Some((relay.height, relay.hash)));
        }
        let shared_at = async |height| -> Result<_> {
            let hash = self.source.hash_at(height).await?;
            let known = S::Relay::last_known(state, vec![hash], height).await?;
            Ok(known.map(|_| (height, hash)))
        };
        let lowest = shared_at(relay.final_height).await?;
        let mut highest = lowest.ok_or(Error::Diverged(relay.final_height))?;
        let mut unknown = source_height.saturating_add(1);
        while unknown - highest.0 > 1 {
            let middle = highest.0.midpoint(unknown);
            match shared_at(middle).await? {
                Some(shared) => highest = shared,
                None => unknown = middle,
            }
        }
        Ok(Some(highest))
    }

    /// As many of the source's headers above `height` as one batch may have.
    async fn fetch(&self, state: &State, height: Height, tip: Height) -> Result<Vec<RawHeader>> {
        if height >= tip {
            return Ok(Vec::new());
        }
        let limit = S::Relay::batch_limit(state, height + 1).await?;
        let last = tip.min(height.saturating_add(limit));
        let mut headers = self.source.headers(height + 1..=last).await?;

        // One header from the future would have the whole batch refused, at a fee.
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        match headers.iter().position(|header| header.time > now + MAX_SECONDS_AHEAD) {
            Some(0) => return Err(ChainError::TimeInFuture.into()),
            Some(len) => headers.truncate(len),
            None => {}
        }
        Ok(headers)
    }
}

async fn sleep(pause: Duration, stop: &Stop) {
    const STEP: Duration = Duration::from_millis(50);
    let started = Instant::now();
    while started.elapsed() < pause && !stop.is_requested() {
        tokio::time::sleep(STEP).await;
    }
}
