//! A Stratum server, through which many rigs work on a job for one account.
//!
//! An account's nonces must rise on chain, and rigs find shares in any order. So each rig gets a round of its own, twice
//! a period. The shares of one set of rounds are sent, in order, when the set after the next is handed out.

mod connection;
mod metrics;
mod queue;
mod rigs;
mod rounds;
mod verifier;

use crate::{
    assignment::Assignment,
    error::{Error, Result},
    progress::{Ending, Event, Totals},
    settings::Settings,
    submitter::Submitter,
};
use assay_job::{Challenge, JobId, nonce_of, round_of};
use assay_sdk::{Chain, Endpoint, Job, Signer, Stop};
use assay_stratum::Puzzle;
use queue::Queue;
pub use rigs::RigStatus;
use rigs::Rigs;
use rounds::Rounds;
use std::{
    convert::Infallible,
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};
use tokio::{
    net::TcpListener,
    sync::watch,
    task::JoinSet,
    time::{Interval, MissedTickBehavior, interval, sleep, sleep_until, timeout},
};
use verifier::Verifier;

/// The most connections at a time.
pub const MAX_CONNECTIONS: usize = 2_048;
/// The least time between two new connections, each of which takes a round.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(4);
/// The pause after a failure to accept, as when the process has no more file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How long rigs get to read that the job is over.
const FAREWELL_TIME: Duration = Duration::from_secs(2);
const MIN_PERIOD: Duration = Duration::from_millis(200);

/// What the server and its connections share.
struct Shared {
    puzzle: Puzzle,
    challenge: Challenge,
    verifier: Verifier,
    queue: Arc<Queue>,
    rounds: Mutex<Rounds>,
    rigs: Rigs,
    totals: Mutex<Totals>,
}

/// A server for one account's work on one job. Run nothing else that mines with the account.
pub struct Pool {
    submitter: Submitter<Arc<Queue>>,
    listener: TcpListener,
    period: Duration,
    shared: Arc<Shared>,
}

/// A view of a running [`Pool`], for any thread.
#[derive(Clone)]
pub struct Monitor(Arc<Shared>);

impl Monitor {
    /// The account's shares and earnings since the start.
    pub fn totals(&self) -> Totals {
        let totals = *lock(&self.0.totals);
        Totals { unsent: totals.unsent + self.0.queue.len(), ..totals }
    }

    /// Each rig, in the order of their names.
    pub fn rigs(&self) -> Vec<RigStatus> {
        self.0.rigs.statuses(self.0.puzzle.difficulty)
    }
}

impl Pool {
    /// Checks that the job would take the signer's shares, and prepares to serve rigs on `listener`.
    ///
    /// Of the `settings`, the threads verify shares. It never sends a batch at a loss.
    pub async fn start(
        endpoint: Endpoint,
        signer: Signer,
        id: JobId,
        settings: Settings,
        listener: TcpListener,
    ) -> Result<Self> {
        let settings = settings.with_loss_allowed(false);
        let assignment = Assignment::check(endpoint, signer, id, settings).await?;
        let puzzle = assignment.puzzle();
        let last_round = assignment.worker.map(|worker| round_of(worker.last_nonce));
        let rounds = Rounds::new(last_round, SystemTime::now())?;
        let shared = Arc::new(Shared {
            verifier: Verifier::new(puzzle.clone(), settings.threads).await?,
            puzzle,
            challenge: assignment.challenge.clone(),
            queue: Arc::default(),
            rounds: rounds.into(),
            rigs: Rigs::default(),
            totals: Mutex::default(),
        });
        let submitter = Submitter::new(assignment, shared.queue.clone());
        Ok(Self { submitter, listener, period: Duration::from_secs(10), shared })
    }

    /// Sets the longest that a share waits to be sent. Rigs get new work twice as often. It starts as 10 seconds.
    pub fn with_period(self, period: Duration) -> Self {
        Self { period: period.max(MIN_PERIOD), ..self }
    }

    /// The job, as it was last seen.
    pub fn job(&self) -> &Job {
        self.submitter.job()
    }

    /// The latest connection to the node.
    pub fn chain(&self) -> &Chain {
        self.submitter.chain()
    }

    /// A view of its rigs and its earnings.
    pub fn monitor(&self) -> Monitor {
        Monitor(self.shared.clone())
    }

    /// Serves until the job's end or `stop`, through any number of connections to the node.
    pub async fn run(
        &mut self,
        stop: &Stop,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Result<Ending> {
        let Self { submitter, listener, period, shared } = self;
        // `None` asks each rig to take a new round, and a text tells it why the job is over.
        let news = watch::Sender::new(None);
        let mut connections = JoinSet::new();
        let record = |event: Event<'_>| {
            if let Event::Progress(totals) = event {
                *lock(&shared.totals) = totals;
            }
            on_event(event);
        };
        let ending = tokio::select! {
            ending = submitter.run(stop, record) => ending,
            never = accept(listener, shared, &news, &mut connections) => match never {},
            never = rotate_rounds(shared, &news, *period / 2) => match never {},
        };
        *lock(&shared.totals) = submitter.totals();
        let reason = match &ending {
            Ok(Ending::JobOver(reason)) => Some(reason.to_string()),
            Err(Error::Unprofitable { .. }) => {
                Some("the job's shares no longer pay their fees".into())
            }
            _ => None,
        };
        if reason.is_some() {
            news.send_replace(reason);
            let _ = timeout(FAREWELL_TIME, connections.join_all()).await;
        }
        ending
    }
}

/// Listens for rigs.
pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.map_err(|cause| Error::CannotListen { address, cause: cause.to_string() })
}

async fn accept(
    listener: &TcpListener,
    shared: &Arc<Shared>,
    news: &watch::Sender<Option<String>>,
    connections: &mut JoinSet<()>,
) -> Infallible {
    let mut pace = pace(ACCEPT_INTERVAL);
    loop {
        pace.tick().await;
        let Ok((stream, _)) = listener.accept().await else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        if connections.len() < MAX_CONNECTIONS {
            connections.spawn(connection::serve(stream, shared.clone(), news.subscribe()));
        }
    }
}

async fn rotate_rounds(
    shared: &Shared,
    news: &watch::Sender<Option<String>>,
    every: Duration,
) -> Infallible {
    let mut first_of_last_set = 0;
    loop {
        sleep(every).await;
        // With very many rigs the period stretches, so that none must wait for its round.
        let ready = lock(&shared.rounds).time_with_spare(news.receiver_count());
        sleep_until(ready).await;
        shared.queue.release_below(nonce_of(first_of_last_set, 0));
        first_of_last_set = lock(&shared.rounds).start_set();
        news.send_replace(None);
    }
}

/// Ticks that are at least `gap` apart.
fn pace(gap: Duration) -> Interval {
    let mut pace = interval(gap);
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    pace
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
