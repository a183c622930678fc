//! Shares the filling of a dataset between threads.

use std::{sync::Mutex, thread};

/// The items that a thread takes at a time.
pub const SHARE: usize = 1 << 16;

/// Has up to `threads` threads `fill` each of `shares`, while `is_wanted`. Tells whether all were filled.
pub fn share_out<Share>(
    shares: impl Iterator<Item = Share> + Send,
    threads: usize,
    is_wanted: impl Fn() -> bool + Sync,
    fill: impl Fn(Share) + Sync,
) -> bool {
    let shares = Mutex::new(shares);
    let next_share = || shares.lock().expect("taking a share does not panic").next();
    let work = || {
        while is_wanted()
            && let Some(share) = next_share()
        {
            fill(share);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others take its shares.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    next_share().is_none()
}
