//! What each rig has done. Connections under one name count as one rig.

use super::{MAX_CONNECTIONS, lock};
use assay_stratum::server::Rejection;
use assay_work::Difficulty;
use std::{collections::BTreeMap, sync::Mutex, time::Instant};

/// At this many names, those without a connection are forgotten, and first those without an accepted share.
const MAX_NAMES: usize = 2 * MAX_CONNECTIONS;

/// A rig's figures.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RigStatus {
    /// The name that it gave, which may hold any characters.
    pub name: String,
    /// Its open connections.
    pub connections: u32,
    /// Its hashes or solutions a second, as its accepted shares show while it was last connected.
    pub rate: f64,
    /// The shares that were accepted.
    pub accepted: u64,
    /// The shares that came after a higher nonce had been sent.
    pub late: u64,
    /// The shares that were no solution, or missed the difficulty.
    pub invalid: u64,
    /// The shares whose nonce had one already, or for which the server had no room.
    pub surplus: u64,
}

struct Record {
    status: RigStatus,
    connected_at: Instant,
    /// When its last connection ended, if it has none.
    left_at: Option<Instant>,
    accepted_before: u64,
}

#[derive(Default)]
pub struct Rigs(Mutex<BTreeMap<String, Record>>);

impl Rigs {
    /// Counts a connection until the result is dropped.
    pub fn connect(&self, name: String) -> Rig<'_> {
        let mut records = lock(&self.0);
        if records.len() >= MAX_NAMES {
            records
                .retain(|_, Record { status, .. }| status.connections > 0 || status.accepted > 0);
        }
        if records.len() >= MAX_NAMES {
            records.retain(|_, record| record.status.connections > 0);
        }
        let status = RigStatus { name: name.clone(), ..RigStatus::default() };
        let now = Instant::now();
        let record = records.entry(name.clone()).or_insert(Record {
            status,
            connected_at: now,
            left_at: None,
            accepted_before: 0,
        });
        if record.status.connections == 0 {
            record.connected_at = now;
            record.left_at = None;
            record.accepted_before = record.status.accepted;
        }
        record.status.connections += 1;
        Rig { rigs: self, name }
    }

    pub fn statuses(&self, difficulty: Difficulty) -> Vec<RigStatus> {
        let status = |Record { status, connected_at, left_at, accepted_before }: &Record| {
            let work = (status.accepted - accepted_before) as f64 * difficulty.get() as f64;
            let online = left_at.unwrap_or_else(Instant::now) - *connected_at;
            RigStatus { rate: work / online.as_secs_f64().max(1.0), ..status.clone() }
        };
        lock(&self.0).values().map(status).collect()
    }
}

/// One connection's hold on its rig's record.
pub struct Rig<'a> {
    rigs: &'a Rigs,
    name: String,
}

impl Rig<'_> {
    pub fn count(&self, verdict: Result<(), Rejection>) {
        self.update(|Record { status, .. }| match verdict {
            Ok(()) => status.accepted += 1,
            Err(Rejection::Late) => status.late += 1,
            Err(Rejection::Invalid | Rejection::NotLoggedIn) => status.invalid += 1,
            Err(Rejection::Duplicate | Rejection::NoRoom) => status.surplus += 1,
        });
    }

    fn update(&self, change: impl FnOnce(&mut Record)) {
        if let Some(record) = lock(&self.rigs.0).get_mut(&self.name) {
            change(record);
        }
    }
}

impl Drop for Rig<'_> {
    fn drop(&mut self) {
        self.update(|record| {
            record.status.connections -= 1;
            record.left_at = (record.status.connections == 0).then(Instant::now);
        });
    }
}
