//! Turns the database's panics into errors. It trusts its own pages, and panics on one that is damaged.

use crate::error::{Error, Result};
use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::{Once, OnceLock},
    thread,
};

#[derive(Clone, Copy)]
enum Phase {
    Unguarded,
    Guarded,
    /// The guarded work has panicked, and its destructors are running.
    Unwinding,
}

thread_local! {
    static PHASE: Cell<Phase> = const { Cell::new(Phase::Unguarded) };
}

static ON_FATAL_DAMAGE: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Sets what the program does when damage makes the database panic again while it unwinds.
///
/// Rust cannot recover from that, and aborts if `exit` returns. Only the first call has an effect.
pub fn on_fatal_damage(exit: impl Fn() + Send + Sync + 'static) {
    ON_FATAL_DAMAGE.get_or_init(|| Box::new(exit));
}

/// Runs `work`, and reports a panic in it as [`Error::Damaged`], without printing the panic.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if !thread::panicking() {
        HOOK.call_once(silence_guarded_panics);
    }
    let outer_phase = PHASE.replace(Phase::Guarded);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    PHASE.set(outer_phase);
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
    panic::set_hook(Box::new(move |panic| match (PHASE.get(), ON_FATAL_DAMAGE.get()) {
        (Phase::Guarded, _) => PHASE.set(Phase::Unwinding),
        (Phase::Unwinding, Some(exit)) => exit(),
        _ => report(panic),
    }));
}
