//! Keeping a relay level with a source.

use crate::{
    batch::BatchLimit,
    error::{Error, Result},
    source::{Source, network_of, status_of},
};
use assay_formats::header_file::RawHeader;
use assay_header_chain::{Error as ChainError, Hash, Height, MAX_SECONDS_AHEAD, Status};
use assay_sdk::{
    Balance, Endpoint, Rejection, Sender, Signer, State, Stop,
    relays::{Relay, max_batch_bytes},
};
use std::time::Duration;

/// The failures in a row after which a follower that is to end gives up.
const MAX_FAILURES_ONCE: u32 = 4;
/// The failures in a row, about 40 s, for which a source that has worked may deny access, as a proxy does in a restart.
const MAX_DENIALS: u32 = 6;
/// The longest pause after a failure.
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// The most blocks by which a source may be below the relay, and still count as level with it.
const MAX_SOURCE_LAG: u32 = 10;
/// The most batches that are paid for while the relay's tip stands still. An honest source causes one for a tie.
const MAX_IDLE_BATCHES: u32 = 3;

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

    /// A source that is far below the relay cannot show that the relay is up to date.
    fn check_source_is_level(&self) -> Result<()> {
        let Self { ref relay, source_height, .. } = *self;
        if source_height < relay.final_height.max(relay.height.saturating_sub(MAX_SOURCE_LAG)) {
            return Err(Error::SourceLags { source_height, relay_height: relay.height });
        }
        Ok(())
    }
}

/// What a follower tells as it goes.
#[derive(Clone, Copy, Debug)]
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
    /// Consecutive headers that have been fetched, and not yet accepted.
    unsent: Vec<RawHeader>,
    limit: BatchLimit,
    /// The last header of the last batch that the relay accepted.
    last_accepted: Option<Hash>,
    /// The batches that were paid for since the relay's tip last moved.
    idle_batches: u32,
    progress: Option<Progress>,
    sent: u64,
    fees: Balance,
}

/// Where the unsent headers join the relay.
struct Gap {
    state: State,
    /// The height of their parent.
    height: Height,
    source_height: Height,
}

impl<S: Source> Follower<S> {
    /// Follows `source` for as long as it is not stopped, and looks every five seconds.
    pub fn new(source: S, endpoint: Endpoint, signer: Signer) -> Self {
        let interval = Duration::from_secs(5);
        Self { source, endpoint, signer, tip: 0, interval, ends_at_tip: false }
    }

    /// Ends once the relay has the source's tip, or after a few failures in a row. A source that is far below the
    /// relay is a failure too.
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

    /// Follows until `stop`, and returns what it last saw. It outlasts any failure that can pass.
    ///
    /// A stop waits for a batch that has been sent, and never for the source.
    pub async fn run(&self, stop: &Stop, mut on_event: impl FnMut(Event<'_>)) -> Result<Progress> {
        let mut run = Run::default();
        let mut failures = 0;
        let mut is_done = false;
        while !is_done && !stop.is_requested() {
            let pause = match self.round(&mut run, stop, &mut on_event).await {
                Err(Error::Chain(assay_sdk::Error::Stopped)) => break,
                Ok(true) if self.ends_at_tip => {
                    run.progress.as_ref().map(Progress::check_source_is_level).transpose()?;
                    is_done = true;
                    Duration::ZERO
                }
                Ok(is_level) => {
                    failures = 0;
                    if is_level { self.interval } else { Duration::ZERO }
                }
                Err(error) => {
                    failures += 1;
                    let gives_up = self.ends_at_tip && failures == MAX_FAILURES_ONCE;
                    if gives_up || !self.can_pass(&error, &run, failures) {
                        return Err(error);
                    }
                    on_event(Event::Retrying(&error));
                    MAX_PAUSE.min(Duration::from_millis(125) * (1 << failures.min(10)))
                }
            };
            let _ = tokio::time::timeout(pause, requested(stop)).await;
        }
        let is_cut_short = self.ends_at_tip && !is_done;
        let progress = run.progress.filter(|_| !is_cut_short).ok_or(assay_sdk::Error::Stopped)?;
        Ok(Progress { sent: run.sent, fees: run.fees, ..progress })
    }

    fn can_pass(&self, error: &Error, run: &Run, failures: u32) -> bool {
        match error {
            Error::Unavailable(_) | Error::Absent(_) | Error::SourceChanged => true,
            Error::UnexpectedAnswer(_) | Error::RateLimited(_) => true,
            Error::UnreadableLogin(_) | Error::InvalidLogin => true,
            // If the source has answered before, a tunnel to it may be down, or its certificate due for renewal.
            Error::ClosedWithoutReply | Error::UntrustedCertificate(_) => run.progress.is_some(),
            Error::Denied { .. } => run.progress.is_some() && failures <= MAX_DENIALS,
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
    async fn round(
        &self,
        run: &mut Run,
        stop: &Stop,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<bool> {
        let mut sender = match run.sender.take() {
            Some(sender) => sender,
            None => unless_stopped(stop, self.connect()).await?,
        };
        let gap = unless_stopped(stop, self.find_gap(&sender, run, on_event)).await?;
        if let Some(gap) = &gap {
            self.send_batch(&mut sender, gap, run, stop, on_event).await?;
        }
        run.sender = Some(sender);
        Ok(gap.is_none())
    }

    /// Leaves in `run.unsent` the next headers that the relay lacks. `None` if it lacks none.
    async fn find_gap(
        &self,
        sender: &Sender,
        run: &mut Run,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<Option<Gap>> {
        let state = sender.chain().latest().await?;
        let relay = status_of::<S::Relay>(&state).await?;
        self.check_network(&relay).await?;
        let source_height = self.source.height().await?;
        let shared = self.last_shared(&state, &relay, source_height).await?;

        if run.progress.as_ref().is_some_and(|last| last.relay.hash != relay.hash) {
            run.idle_batches = 0;
        }
        let progress = Progress { relay, source_height, sent: run.sent, fees: run.fees };
        on_event(Event::Progress(run.progress.insert(progress)));
        let Some((height, hash)) = shared.filter(|(height, _)| *height < source_height) else {
            return Ok(None);
        };

        let follows = |headers: &[RawHeader]| headers.first().is_some_and(|it| it.parent == hash);
        if !follows(&run.unsent) {
            run.unsent = self.fetch(&state, height, source_height).await?;
        }
        if !follows(&run.unsent) {
            return Err(Error::SourceChanged);
        }

        // The search took the source's word for its hashes. Only the relay can say which headers it has.
        let ids = run.unsent.iter().map(|header| header.id).collect();
        let known = S::Relay::last_known(&state, ids, height).await?;
        let known = known.map_or(0, |known| known.index + 1);
        run.unsent.drain(..run.unsent.len().min(known as usize));
        if run.unsent.is_empty() {
            return Err(Error::unexpected("its headers are not those of its hashes"));
        }
        Ok(Some(Gap { state, height: height + known, source_height }))
    }

    /// Sends the first of `run.unsent`. If that is all of them, it fetches more while they wait for their block.
    async fn send_batch(
        &self,
        sender: &mut Sender,
        gap: &Gap,
        run: &mut Run,
        stop: &Stop,
        on_event: &mut impl FnMut(Event<'_>),
    ) -> Result<()> {
        if run.idle_batches == MAX_IDLE_BATCHES {
            return Err(Error::NothingGained(MAX_IDLE_BATCHES));
        }
        let lengths = run.unsent.iter().map(|header| header.bytes.len());
        let len = run.limit.count(lengths, max_batch_bytes(&gap.state)?);
        let (batch, rest) = run.unsent.split_at(len);
        let call = S::Relay::submit(batch.iter().map(|header| header.bytes.clone()).collect());
        let fetch_more = async {
            if !rest.is_empty() {
                return Ok(Vec::new());
            }
            self.fetch(&gap.state, gap.height + len as u32, gap.source_height).await
        };
        let (outcome, more) = tokio::join!(sender.submit(&call), unless_stopped(stop, fetch_more));

        let error = match outcome {
            Ok(outcome) => {
                // A long fork takes several batches to win, and the relay bounds its length.
                let continues_branch = run.last_accepted == Some(batch[0].parent);
                run.idle_batches += u32::from(!continues_branch);
                run.last_accepted = Some(batch[len - 1].id);
                run.fees += outcome.receipt.fee;
                run.sent += len as u64;
                run.unsent.drain(..len);
                run.unsent.extend(more.unwrap_or_default());
                return Ok(());
            }
            Err(error) => error,
        };
        run.fees += error.receipt().map_or(0, |receipt| receipt.fee);
        // The limit never rises again, so a rejection that will pass must not lower it.
        let will_pass = error.pallet_error().is_some_and(S::Relay::may_pass_later);
        if !will_pass && run.limit.halve_after::<S::Relay>(len, &error) {
            on_event(Event::Retrying(&error.into()));
            return Ok(());
        }
        run.idle_batches += u32::from(error.receipt().is_some());
        Err(error.into())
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

        // One header from the future would have the whole batch rejected, at a fee.
        let now = crate::unix_time();
        match headers.iter().position(|header| header.time > now + MAX_SECONDS_AHEAD) {
            Some(0) => return Err(ChainError::TimeInFuture.into()),
            Some(len) => headers.truncate(len),
            None => {}
        }
        Ok(headers)
    }
}

/// Drops `work` as soon as a stop is requested.
async fn unless_stopped<T>(stop: &Stop, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        result = work => result,
        () = requested(stop) => Err(assay_sdk::Error::Stopped.into()),
    }
}

async fn requested(stop: &Stop) {
    while !stop.is_requested() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
