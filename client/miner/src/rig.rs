//! Mines for a [`Pool`](crate::Pool), as one of its rigs. It needs neither a node nor an account.

use crate::{
    error::{Error, Result},
    miner::Miner,
    settings::Settings,
    task::{Inputs, Task},
    wire::Wire,
};
use assay_job::{nonce_of, round_of};
use assay_sdk::Stop;
use assay_stratum::{
    Puzzle,
    rig::{Message, Session, Work},
};
use std::{
    collections::VecDeque,
    io,
    time::{Duration, Instant},
};
use tokio::{
    net::TcpStream,
    time::{interval, sleep, timeout},
};

const TICK: Duration = Duration::from_millis(20);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// The most shares that wait for their answers. More would only be late.
const MAX_UNANSWERED: u64 = 8;
/// The rounds whose shares are still sent.
const KEPT_ROUNDS: usize = 3;

/// What a rig has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigTotals {
    /// How it mines, in words, once it has work.
    pub method: Option<String>,
    /// The hashes or solutions that were held against the difficulty.
    pub attempts: u64,
    /// The shares that the server has accepted.
    pub accepted: u64,
    /// The shares that the server has rejected.
    pub rejected: u64,
}

/// A miner that takes its work from a server.
pub struct Rig {
    address: String,
    name: String,
    settings: Settings,
    patience: Duration,
    miner: Option<(Puzzle, Miner)>,
    /// The newest comes first. Each has a number of this rig's own, which is the high half of its shares' nonces here.
    rounds: VecDeque<(u32, Work)>,
    next_number: u32,
    unanswered: u64,
    last_heard: Instant,
    totals: RigTotals,
}

impl Rig {
    /// A rig called `name`, for the server at `HOST:PORT`. It gives up once that has been silent for `patience`.
    pub fn new(address: &str, name: &str, settings: Settings, patience: Duration) -> Self {
        Self {
            address: address.into(),
            name: name.chars().take(assay_stratum::server::MAX_NAME_LEN).collect(),
            settings,
            patience,
            miner: None,
            rounds: VecDeque::new(),
            next_number: 0,
            unanswered: 0,
            last_heard: Instant::now(),
            totals: RigTotals::default(),
        }
    }

    /// How far it has come.
    pub fn totals(&self) -> &RigTotals {
        &self.totals
    }

    /// Mines until the goal or `stop`, or until the server has no more work, whose reason it then returns.
    ///
    /// Once it has had work, it connects again after a failure.
    pub async fn run(
        &mut self,
        stop: &Stop,
        mut on_progress: impl FnMut(&RigTotals),
    ) -> Result<Option<String>> {
        loop {
            match self.run_connected(stop, &mut on_progress).await {
                Err(Error::PoolUnreachable(_)) if stop.is_requested() => return Ok(None),
                Err(Error::PoolUnreachable(_)) if self.miner.is_some() && self.is_patient() => {}
                ended => return ended,
            }
            self.rounds.clear();
            self.unanswered = 0;
            sleep(RETRY_PAUSE).await;
        }
    }

    fn is_patient(&self) -> bool {
        self.last_heard.elapsed() < self.patience
    }

    async fn run_connected(
        &mut self,
        stop: &Stop,
        on_progress: &mut impl FnMut(&RigTotals),
    ) -> Result<Option<String>> {
        let stream = timeout(self.patience, TcpStream::connect(&self.address)).await;
        let mut wire = Wire::new(stream.map_err(io::Error::from).flatten().map_err(unreachable)?);
        let (mut session, login) = Session::open(&self.name);
        wire.send(&login).await.map_err(unreachable)?;
        let mut ticks = interval(TICK);
        while self.totals.accepted < self.settings.goal && !stop.is_requested() {
            let reply = tokio::select! {
                line = wire.next_line() => match session.receive(&line.map_err(unreachable)?)? {
                    Message::Farewell(reason) => return Ok(Some(reason)),
                    message => self.handle(message)?,
                },
                _ = ticks.tick() => self.submissions(&session)?,
            };
            wire.send(&reply).await.map_err(unreachable)?;
            if !self.is_patient() {
                return Err(unreachable(io::ErrorKind::TimedOut.into()));
            }
            on_progress(&self.totals);
        }
        Ok(None)
    }

    /// Returns the lines to send, if any.
    fn handle(&mut self, message: Message) -> Result<String> {
        self.last_heard = Instant::now();
        match message {
            Message::Reply(lines) => return Ok(lines),
            Message::Work(work) => self.switch_to(work)?,
            Message::Accepted | Message::Rejected(_) => {
                self.unanswered = self.unanswered.saturating_sub(1);
                self.totals.accepted += u64::from(message == Message::Accepted);
                self.totals.rejected += u64::from(message != Message::Accepted);
            }
            Message::Farewell(_) | Message::Nothing => {}
        }
        Ok(String::new())
    }

    fn switch_to(&mut self, work: Work) -> Result<()> {
        let inputs = Inputs::Round(work.parent);
        let miner = match self.miner.take().filter(|(puzzle, _)| *puzzle == work.puzzle) {
            Some((_, miner)) => miner,
            None => Miner::start(Task {
                scheme: work.puzzle.scheme.clone(),
                difficulty: work.puzzle.difficulty,
                inputs: inputs.clone(),
                expected_shares: self.settings.goal,
                threads: self.settings.threads,
                memory: self.settings.memory,
            })?,
        };
        miner.switch(inputs, nonce_of(self.next_number, 0));
        self.totals.method = Some(miner.method().into());
        self.miner = Some((work.puzzle.clone(), miner));
        self.rounds.push_front((self.next_number, work));
        self.rounds.truncate(KEPT_ROUNDS);
        self.next_number += 1;
        Ok(())
    }

    /// The lines for the shares that have been found, up to the goal.
    fn submissions(&mut self, session: &Session) -> Result<String> {
        let Some((_, miner)) = &self.miner else { return Ok(String::new()) };
        let missing = self.settings.goal - self.totals.accepted;
        let mut lines = String::new();
        for share in miner.take()? {
            let work = self.rounds.iter().find(|(number, _)| *number == round_of(share.nonce));
            if let Some((_, work)) = work.filter(|_| self.unanswered < missing) {
                lines += &session.submit(work, share.nonce as u32, &share.solution);
                self.unanswered += 1;
            }
        }
        miner.want(missing.min(MAX_UNANSWERED).saturating_sub(self.unanswered) as usize, 0);
        self.totals.attempts = miner.attempts();
        Ok(lines)
    }
}

fn unreachable(cause: io::Error) -> Error {
    Error::PoolUnreachable(cause.to_string())
}
