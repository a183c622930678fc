//! Hands nonces out to threads, and puts what they find back in order.

use crate::{
    error::{Error, Result},
    task::Inputs,
};
use assay_job::{Parent, Share};
use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

#[derive(Default)]
pub struct Ledger {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    inputs: Option<Inputs>,
    next_nonce: u64,
    being_tried: BTreeSet<u64>,
    found: BTreeMap<u64, Share>,
    wanted: usize,
    attempts: u64,
    is_stopped: bool,
    fault: Option<Error>,
}

impl State {
    fn is_used_up(&self) -> bool {
        self.next_nonce == u64::MAX && self.being_tried.is_empty()
    }
}

impl Ledger {
    /// The next nonce with its round's hash, once another share is wanted. `None` when it is time to stop.
    pub fn claim(&self) -> Option<(u64, Parent)> {
        let has_enough = |state: &mut State| !state.is_stopped && state.found.len() >= state.wanted;
        let waited = self.changed.wait_while(self.lock(), has_enough);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let nonce = state.next_nonce;
        state.next_nonce = nonce.checked_add(1).filter(|_| !state.is_stopped)?;
        state.being_tried.insert(nonce);
        Some((nonce, state.inputs.as_ref()?.parent_for(nonce)))
    }

    pub fn switch(&self, inputs: Inputs, first_nonce: u64) {
        let mut state = self.lock();
        state.inputs = Some(inputs);
        state.next_nonce = first_nonce;
    }

    /// Notes what came of a nonce.
    pub fn report(&self, nonce: u64, attempts: u64, share: Option<Share>) {
        let mut state = self.lock();
        state.attempts += attempts;
        if state.being_tried.remove(&nonce) {
            state.found.extend(share.map(|share| (nonce, share)));
        }
    }

    pub fn want(&self, shares: usize, first_nonce: u64) {
        let mut state = self.lock();
        state.wanted = shares;
        state.next_nonce = state.next_nonce.max(first_nonce);
        self.changed.notify_all();
    }

    pub fn take(&self) -> Result<Vec<Share>> {
        let mut state = self.lock();
        let later = match state.being_tried.first() {
            Some(&lowest) => state.found.split_off(&lowest),
            None => BTreeMap::new(),
        };
        let ready = mem::replace(&mut state.found, later);
        state.wanted = state.wanted.saturating_sub(ready.len());
        match &state.fault {
            Some(fault) if ready.is_empty() => Err(fault.clone()),
            None if ready.is_empty() && state.is_used_up() => Err(Error::NoncesUsedUp),
            _ => Ok(ready.into_values().collect()),
        }
    }

    pub fn stop(&self, fault: Option<Error>) {
        let mut state = self.lock();
        state.is_stopped = true;
        state.being_tried.clear();
        state.fault = state.fault.take().or(fault);
        self.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.lock().is_stopped
    }

    pub fn attempts(&self) -> u64 {
        self.lock().attempts
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_waits_for_the_nonces_below_it_unless_mining_stops() {
        let ledger = Ledger::default();
        let find =
            |nonce| ledger.report(nonce, 1, Some(Share { nonce, solution: Default::default() }));
        let take = || ledger.take().unwrap().iter().map(|share| share.nonce).collect::<Vec<_>>();
        ledger.switch(Inputs::Round(Parent([0; 32])), 0);
        ledger.want(9, 5);
        assert_eq!([(); 4].map(|()| ledger.claim().unwrap().0), [5, 6, 7, 8]);

        find(6);
        assert_eq!(take(), [0; 0]);
        find(8);
        find(5);
        assert_eq!(take(), [5, 6]);
        ledger.stop(None);
        assert_eq!(take(), [8]);
        find(7);
        assert_eq!((take(), ledger.claim()), (vec![], None));
    }
}
