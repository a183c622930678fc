//! Hands out rounds, so that no two rigs get the same work, also after a restart.
//!
//! Nothing is stored. Rounds follow the clock, modulo a cycle, and none is used before its time. So a server that starts
//! again finds the same cycle from the last round that was paid, and goes on above all that it has handed out.

use crate::error::{Error, Result};
use std::time::{Duration, SystemTime};
use tokio::time::Instant;

/// At this pace the rounds last for 90 days or more, and suffice for the most connections at the default period.
const ROUND_TIME: Duration = Duration::from_millis(2);
/// About six days. Only a run that was paid no share for so long can have its work repeated.
const CYCLE: u64 = 1 << 28;
/// How far the rounds may lag behind the clock, so that all rigs can get a new one at once.
const MAX_LAG: u64 = 2 * super::MAX_CONNECTIONS as u64;

pub struct Rounds {
    /// The round whose time is `started`.
    first: u64,
    started: Instant,
    next: u64,
}

impl Rounds {
    pub fn new(last_paid: Option<u32>, now: SystemTime) -> Result<Self> {
        let lowest = last_paid.map_or(0, |round| u64::from(round) + 1);
        let clock = rounds_in(now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default());
        let first = lowest + clock.wrapping_sub(lowest) % CYCLE;
        u32::try_from(first).map_err(|_| Error::NoncesUsedUp)?;
        Ok(Self { first, started: Instant::now(), next: first })
    }

    /// Returns the lowest round that is handed out from now on.
    pub fn start_set(&mut self) -> u32 {
        let due = self.first + rounds_in(self.started.elapsed());
        self.next = self.next.max(due.saturating_sub(MAX_LAG));
        self.next.try_into().unwrap_or(u32::MAX)
    }

    /// A round of the caller's own, and the time from which a rig may have it.
    pub fn reserve(&mut self) -> Result<(u32, Instant)> {
        let round = u32::try_from(self.next).map_err(|_| Error::NoncesUsedUp)?;
        self.next += 1;
        Ok((round, self.time_with_spare(0)))
    }

    /// The time from which so many more `rounds` can be had at once.
    pub fn time_with_spare(&self, rounds: usize) -> Instant {
        self.started + ROUND_TIME * (self.next - self.first + rounds as u64) as u32
    }
}

fn rounds_in(time: Duration) -> u64 {
    (time.as_millis() / ROUND_TIME.as_millis()) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    #[test]
    fn a_restart_goes_on_above_every_round_that_was_handed_out() {
        // The second is the round of a nonce from the earlier layout, which counted milliseconds.
        for last_paid in [None, Some(27_400_000), Some(3_000_000_000)] {
            // These starts lie all over a cycle.
            for start in (1_800_000_000..1_800_600_000).step_by(9_973) {
                let mut before = Rounds::new(last_paid, at(start)).unwrap();
                let handed_out: Vec<_> = (0..500).map(|_| before.reserve().unwrap()).collect();
                assert!(
                    handed_out.is_sorted_by(|a, b| a.0 < b.0) && Some(handed_out[0].0) > last_paid
                );
                assert_eq!(handed_out[499].1 - before.started, Duration::from_secs(1));

                for paid in [last_paid, Some(handed_out[0].0), Some(handed_out[499].0)] {
                    let (next, _) = Rounds::new(paid, at(start + 1)).unwrap().reserve().unwrap();
                    assert!(
                        Some(next) > paid && handed_out.iter().all(|(round, _)| *round != next)
                    );
                }
            }
        }
    }

    #[test]
    fn rounds_that_are_used_up_are_an_error() {
        assert!(matches!(Rounds::new(Some(u32::MAX), at(0)), Err(Error::NoncesUsedUp)));
    }
}
