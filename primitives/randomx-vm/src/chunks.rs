//! Divides the filling of a dataset between threads.

use std::{sync::Mutex, thread};

/// The items that a thread takes at a time.
pub const CHUNK_LEN: usize = 1 << 16;

/// Has up to `threads` threads `fill` each of `chunks`, while `is_wanted`. Tells whether all were filled.
pub fn fill_in_parallel<Chunk>(
    chunks: impl Iterator<Item = Chunk> + Send,
    threads: usize,
    is_wanted: impl Fn() -> bool + Sync,
    fill: impl Fn(Chunk) + Sync,
) -> bool {
    let chunks = Mutex::new(chunks);
    let next_chunk = || chunks.lock().expect("taking a chunk does not panic").next();
    let work = || {
        while is_wanted()
            && let Some(chunk) = next_chunk()
        {
            fill(chunk);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others take its chunks.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    next_chunk().is_none()
}
