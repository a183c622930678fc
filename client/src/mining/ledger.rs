//! Hands nonces out to threads, and puts what they find back in order.

use crate::{Error, Result};
use assay_job::Share;
use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

#[derive(Default)]
pub struct Ledger {
    books: Mutex<Books>,
    changed: Condvar,
}

#[derive(Default)]
struct Books {
    next_nonce: u64,
    being_tried: BTreeSet<u64>,
    found: BTreeMap<u64, Share>,
    wanted: usize,
    attempts: u64,
    is_stopped: bool,
    fault: Option<Error>,
}

impl Ledger {
    /// The next nonce, once another share is wanted. `None` when it is time to stop.
    pub fn claim(&self) -> Option<u64> {
        let has_enough = |books: &mut Books| !books.is_stopped && books.found.len() >= books.wanted;
        let waited = self.changed.wait_while(self.lock(), has_enough);
        let mut books = waited.unwrap_or_else(PoisonError::into_inner);
        let nonce = books.next_nonce;
        books.next_nonce = nonce.checked_add(1).filter(|_| !books.is_stopped)?;
        books.being_tried.insert(nonce);
        Some(nonce)
    }

    /// Notes what came of a nonce.
    pub fn report(&self, nonce: u64, attempts: u64, share: Option<Share>) {
        let mut books = self.lock();
        books.attempts += attempts;
        if books.being_tried.remove(&nonce) {
            books.found.extend(share.map(|share| (nonce, share)));
        }
    }

    pub fn want(&self, shares: usize, first_nonce: u64) {
        let mut books = self.lock();
        (books.wanted, books.next_nonce) = (shares, books.next_nonce.max(first_nonce));
        self.changed.notify_all();
    }

    pub fn take(&self) -> Result<Vec<Share>> {
        let mut books = self.lock();
        let later = match books.being_tried.first() {
            Some(&lowest) => books.found.split_off(&lowest),
            None => BTreeMap::new(),
        };
        let ready = mem::replace(&mut books.found, later);
        books.wanted = books.wanted.saturating_sub(ready.len());
        match &books.fault {
            Some(fault) if ready.is_empty() => Err(fault.clone()),
            _ => Ok(ready.into_values().collect()),
        }
    }

    pub fn stop(&self, fault: Option<Error>) {
        let mut books = self.lock();
        books.is_stopped = true;
        books.being_tried.clear();
        books.fault = books.fault.take().or(fault);
        self.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.lock().is_stopped
    }

    pub fn attempts(&self) -> u64 {
        self.lock().attempts
    }

    fn lock(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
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
        ledger.want(9, 5);
        assert_eq!([(); 4].map(|()| ledger.claim().unwrap()), [5, 6, 7, 8]);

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
