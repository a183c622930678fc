//! The threads that sort, hash and prove a table's rows.

use crate::error::{Error, Result};
use rayon::ThreadPoolBuilder;
use rlimit::Resource;

/// Starts one for each core. A command calls this once; left to start on first use, they would fail by a panic.
pub fn start_threads() -> Result<()> {
    let mut pool = ThreadPoolBuilder::new();
    // These limits count the stack and the heap that each thread reserves, though it uses little of them.
    let is_set = |limit: Resource| limit.get().is_ok_and(|(soft, _)| soft != rlimit::INFINITY);
    if is_set(Resource::AS) || is_set(Resource::DATA) {
        pool = pool.num_threads(1).use_current_thread();
    }
    let cannot_start = |error| Error::local("LocalFault", format!("threads cannot start: {error}"));
    pool.build_global().map_err(cannot_start)
}
