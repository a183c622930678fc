//! One rig's connection. It waits only for itself, so a slow rig holds up no other.

use super::{Shared, lock, pace, rigs::Rig};
use crate::wire::Wire;
use assay_job::{Parent, Share, round_of};
use assay_stratum::server::{Call, Rejection, Request};
use std::{collections::VecDeque, io, sync::Arc, time::Duration};
use tokio::{
    net::TcpStream,
    sync::watch,
    time::{Instant, sleep_until},
};

const LOGIN_TIME: Duration = Duration::from_secs(10);
/// The least time between two lines. Those that come faster wait in the socket.
const LINE_INTERVAL: Duration = Duration::from_millis(10);
/// A share of an earlier round is late, whatever has been sent.
const OPEN_ROUNDS: usize = 4;
/// A rig is dropped at this many invalid shares, and one more for each ten valid ones.
const MAX_INVALID_SHARES: u64 = 5;

struct Connection<'a> {
    shared: &'a Shared,
    wire: Wire,
    /// `None` until it has logged in.
    rig: Option<Rig<'a>>,
    rounds: VecDeque<u32>,
    valid_shares: u64,
    invalid_shares: u64,
}

pub async fn serve(stream: TcpStream, shared: Arc<Shared>, news: watch::Receiver<Option<String>>) {
    let mut connection = Connection {
        shared: &shared,
        wire: Wire::new(stream),
        rig: None,
        rounds: VecDeque::new(),
        valid_shares: 0,
        invalid_shares: 0,
    };
    if let Ok(reason) = connection.run(news).await {
        connection.wire.close_with(&shared.puzzle.farewell(&reason)).await;
    }
}

impl Connection<'_> {
    /// Returns why the server ends the connection.
    async fn run(&mut self, mut news: watch::Receiver<Option<String>>) -> io::Result<String> {
        let login_deadline = Instant::now() + LOGIN_TIME;
        let mut pace = pace(LINE_INTERVAL);
        while self.invalid_shares < MAX_INVALID_SHARES + self.valid_shares / 10 {
            tokio::select! {
                line = self.wire.next_line() => {
                    let request = self.shared.puzzle.parse_request(&line?);
                    self.answer(request.map_err(io::Error::other)?).await?;
                    pace.tick().await;
                }
                changed = news.changed() => {
                    changed.map_err(io::Error::other)?;
                    let ending = news.borrow_and_update().clone();
                    match ending {
                        Some(reason) => return Ok(reason),
                        None => self.renew_work().await?,
                    }
                }
                () = sleep_until(login_deadline), if self.rig.is_none() => {
                    return Ok("the rig has not logged in".into());
                }
            }
        }
        Ok("the rig keeps sending invalid shares".into())
    }

    async fn answer(&mut self, Request { id, call }: Request) -> io::Result<()> {
        let puzzle = &self.shared.puzzle;
        let answer = match call {
            Call::Other(answer) => answer,
            // Each login would use up a round.
            Call::LogIn(_) if self.rig.is_some() => return Err(io::Error::other("a second login")),
            Call::LogIn(name) => {
                self.rig = Some(self.shared.rigs.connect(name));
                let (round, parent) = self.next_round().await?;
                puzzle.welcome(&id, round, &parent)
            }
            Call::Submit(share) => {
                let verdict = self.judge(share).await;
                self.invalid_shares += u64::from(verdict == Err(Rejection::Invalid));
                if let Some(rig) = &self.rig {
                    rig.count(verdict);
                }
                puzzle.verdict(&id, verdict)
            }
        };
        self.wire.send(&answer).await
    }

    async fn judge(&mut self, share: Option<Share>) -> Result<(), Rejection> {
        let Shared { queue, verifier, challenge, .. } = self.shared;
        self.rig.as_ref().ok_or(Rejection::NotLoggedIn)?;
        let share = share.ok_or(Rejection::Invalid)?;
        if !self.rounds.contains(&round_of(share.nonce)) {
            return Err(Rejection::Late);
        }
        queue.check(share.nonce)?;
        match verifier.is_valid(challenge, &share, self.valid_shares == 0).await {
            Ok(true) => {
                self.valid_shares += 1;
                queue.insert(share)
            }
            Ok(false) => Err(Rejection::Invalid),
            Err(fault) => {
                queue.fail(fault);
                Err(Rejection::NoRoom)
            }
        }
    }

    async fn renew_work(&mut self) -> io::Result<()> {
        if self.rig.is_none() {
            return Ok(());
        }
        let (round, parent) = self.next_round().await?;
        self.wire.send(&self.shared.puzzle.notify(round, &parent)).await
    }

    async fn next_round(&mut self) -> io::Result<(u32, Parent)> {
        let reserved = lock(&self.shared.rounds).reserve();
        let reserved = reserved.inspect_err(|fault| self.shared.queue.fail(fault.clone()));
        let (round, time) = reserved.map_err(io::Error::other)?;
        sleep_until(time).await;
        self.rounds.push_front(round);
        self.rounds.truncate(OPEN_ROUNDS);
        Ok((round, self.shared.challenge.parent(round)))
    }
}
