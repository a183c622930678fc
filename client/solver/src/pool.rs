//! The solver's memory, as chunks that pass from the layer being read to the layer being written.

use crate::rows::REACH;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Small chunks waste their ends, and large ones stand half empty. An odd number of cache lines keeps
/// the buckets' write positions from sharing cache sets.
pub const CHUNK_LEN: usize = 43 * 64;

/// How many chunks a thread takes from the pool at once.
pub const HANDFUL: usize = 16;

pub type Chunk<'a> = &'a mut [u8; CHUNK_LEN];

pub fn rows_per_chunk(row_len: usize) -> usize {
    (CHUNK_LEN - REACH) / row_len + 1
}

/// The free chunks that all threads share.
pub struct Pool<'a>(Mutex<Vec<Chunk<'a>>>);

impl<'a> Pool<'a> {
    pub fn new(memory: &'a mut [u8]) -> Self {
        Self(Mutex::new(memory.as_chunks_mut().0.iter_mut().rev().collect()))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Chunk<'a>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's free chunks. The last one freed is used first, while it is still in the cache.
pub struct Stock<'p, 'a> {
    pool: &'p Pool<'a>,
    chunks: Vec<Chunk<'a>>,
}

impl<'p, 'a> Stock<'p, 'a> {
    pub fn new(pool: &'p Pool<'a>) -> Self {
        Self { pool, chunks: Vec::new() }
    }

    pub fn take(&mut self) -> Option<Chunk<'a>> {
        if self.chunks.is_empty() {
            let mut shared = self.pool.lock();
            let kept = shared.len().saturating_sub(HANDFUL);
            self.chunks.extend(shared.drain(kept..));
        }
        self.chunks.pop()
    }

    pub fn give(&mut self, chunk: Chunk<'a>) {
        self.chunks.push(chunk);
    }

    /// Lets other threads have all but a few handfuls.
    pub fn share_surplus(&mut self) {
        let surplus = self.chunks.len().saturating_sub(2 * HANDFUL);
        if surplus > 0 {
            self.pool.lock().extend(self.chunks.drain(..surplus));
        }
    }
}

impl Drop for Stock<'_, '_> {
    fn drop(&mut self) {
        self.pool.lock().append(&mut self.chunks);
    }
}
