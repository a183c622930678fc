//! The verified shares that wait to be sent, in the order of their nonces.

use super::lock;
use crate::{
    error::{Error, Result},
    submitter::ShareSource,
};
use assay_job::Share;
use assay_stratum::server::Rejection;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

/// The most shares that wait, as while the node is away. The longest take 14 MB.
const MAX_LEN: usize = 10_000;

#[derive(Default)]
pub struct Queue(Mutex<State>);

#[derive(Default)]
struct State {
    shares: BTreeMap<u64, Share>,
    /// A share below this nonce can no longer be paid, since a higher one has been taken.
    floor: u64,
    /// The shares below this nonce have waited long enough for any that come before them.
    released: u64,
    wanted: usize,
    accepted: u64,
    is_closed: bool,
    fault: Option<Error>,
}

impl State {
    fn check(&self, nonce: u64) -> Result<(), Rejection> {
        if nonce < self.floor {
            Err(Rejection::Late)
        } else if self.shares.contains_key(&nonce) {
            Err(Rejection::Duplicate)
        } else if self.is_closed || self.shares.len() >= MAX_LEN {
            Err(Rejection::NoRoom)
        } else {
            Ok(())
        }
    }
}

impl Queue {
    /// Whether a share with `nonce` is worth verifying.
    pub fn check(&self, nonce: u64) -> Result<(), Rejection> {
        lock(&self.0).check(nonce)
    }

    pub fn insert(&self, share: Share) -> Result<(), Rejection> {
        let mut state = lock(&self.0);
        state.check(share.nonce)?;
        state.shares.insert(share.nonce, share);
        state.accepted += 1;
        Ok(())
    }

    pub fn release_below(&self, nonce: u64) {
        lock(&self.0).released = nonce;
    }

    pub fn len(&self) -> usize {
        lock(&self.0).shares.len()
    }

    /// Has the server end with `fault`, once the shares that it has are sent.
    pub fn fail(&self, fault: Error) {
        let mut state = lock(&self.0);
        state.is_closed = true;
        state.fault.get_or_insert(fault);
    }
}

impl ShareSource for Arc<Queue> {
    const COMES_IN_BURSTS: bool = true;

    fn want(&self, shares: usize, first_nonce: u64) {
        let mut state = lock(&self.0);
        state.wanted = shares;
        state.floor = state.floor.max(first_nonce);
    }

    fn take(&self) -> Result<Vec<Share>> {
        let state = &mut *lock(&self.0);
        let mut taken = Vec::new();
        while let Some(lowest) = state.shares.first_entry()
            && (state.is_closed || *lowest.key() < state.released)
            && state.wanted > 0
        {
            state.floor = state.floor.max(lowest.key().saturating_add(1));
            state.wanted -= 1;
            taken.push(lowest.remove());
        }
        match &state.fault {
            Some(fault) if taken.is_empty() => Err(fault.clone()),
            _ => Ok(taken),
        }
    }

    fn stop(&self) {
        lock(&self.0).is_closed = true;
    }

    fn attempts(&self) -> u64 {
        lock(&self.0).accepted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_come_out_in_order_and_only_one_behind_a_taken_one_is_late() {
        let queue = Arc::new(Queue::default());
        let insert = |nonce| queue.insert(Share { nonce, solution: Default::default() });
        let take = |wanted| {
            queue.want(wanted, 0);
            queue.take().unwrap().iter().map(|share| share.nonce).collect::<Vec<_>>()
        };
        assert_eq!(
            [30, 12, 11, 12].map(insert),
            [Ok(()), Ok(()), Ok(()), Err(Rejection::Duplicate)]
        );
        assert_eq!(take(9), [0; 0]);
        queue.release_below(20);
        assert_eq!(take(1), [11]);
        assert_eq!([10, 11, 13].map(insert), [Err(Rejection::Late), Err(Rejection::Late), Ok(())]);
        assert_eq!(take(9), [12, 13]);
        queue.stop();
        assert_eq!((insert(31), take(9)), (Err(Rejection::NoRoom), vec![30]));
    }

    #[test]
    fn a_full_queue_takes_no_more() {
        let queue = Queue::default();
        let insert = |nonce| queue.insert(Share { nonce, solution: Default::default() });
        (0..MAX_LEN as u64).try_for_each(insert).unwrap();
        assert_eq!(insert(u64::MAX), Err(Rejection::NoRoom));
    }
}
