//! Closes the database in good time when a node stops.
//!
//! The database is closed by whichever thread lets go of it last. The SDK does not wait for the RPC server's
//! threads, so the process could end first, and lose blocks that were not yet written. And it stops Tokio's
//! timers while tasks still run, which can make one of them panic and so end the process.

use super::types::Backend;
use sc_service::TaskManager;
use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

const USUAL_WAIT: Duration = Duration::from_secs(1);
/// A running RPC call cannot be cancelled, and its caller must not be able to keep the node up.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const CHECK_PERIOD: Duration = Duration::from_millis(5);

/// Has the drop of `tasks` wait until all that use the database have ended, and then close it.
///
/// Call it before the RPC server starts. A task manager tells its tasks to end, and then drops what it keeps
/// alive, from the last to the first.
pub fn close_after(tasks: &mut TaskManager, backend: &Backend) {
    let (database, _state_column) = backend.expose_db();
    tasks.keep_alive(LastHolder(database));
}

struct LastHolder(Arc<dyn Send + Sync>);

impl LastHolder {
    fn is_alone_within(&self, wait: Duration) -> bool {
        let deadline = Instant::now() + wait;
        while Arc::strong_count(&self.0) > 1 {
            if Instant::now() > deadline {
                return false;
            }
            thread::sleep(CHECK_PERIOD);
        }
        true
    }
}

impl Drop for LastHolder {
    fn drop(&mut self) {
        if self.is_alone_within(USUAL_WAIT) {
            return;
        }
        log::info!("Waiting up to {LONGEST_WAIT:?} for running tasks and RPC calls to end");
        if !self.is_alone_within(LONGEST_WAIT) {
            log::warn!("The database is still in use. The next start will recover it.");
        }
    }
}
