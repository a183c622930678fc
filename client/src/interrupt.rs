//! Ctrl-C and SIGTERM, for commands that have something to finish first.

use crate::error::{Error, Result};
use assay_sdk::Stop;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};
use std::sync::{Arc, atomic::AtomicBool};

/// A shell's exit code for a program that a signal ended is this plus the signal's number.
const KILLED_BY_SIGNAL: i32 = 128;

/// Has the first signal request a stop. A second ends the program at once.
pub fn stop_on_signal() -> Result<Stop> {
    let has_come = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Handlers run in this order, so the first sees only an earlier signal.
        flag::register_conditional_shutdown(signal, KILLED_BY_SIGNAL + signal, has_come.clone())
            .and_then(|_| flag::register(signal, has_come.clone()))
            .map_err(|error| Error::local("LocalFault", error))?;
    }
    Ok(has_come.into())
}
