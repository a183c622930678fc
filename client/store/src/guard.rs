//! Turns the database's panics into errors. It trusts its own pages, and panics on one that is damaged.

use crate::error::{Error, Result};
use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
    thread,
};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and reports a panic in it as [`Error::Damaged`], without printing the panic.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if !thread::panicking() {
        HOOK.call_once(silence_guarded_panics);
    }
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.unwrap_or(Err(Error::Damaged))
}

/// Drops a handle of the database, which may panic on a damaged file too.
pub fn drop_guarded<T>(handle: T) -> Result<()> {
    guarded(|| {
        drop(handle);
        Ok(())
    })
}

/// Every other panic still reaches the program's own hook.
fn silence_guarded_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            report(panic);
        }
    }));
}
