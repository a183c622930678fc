//! Ctrl-C and SIGTERM, for commands that have something to finish first.

use assay_client::{Error, Result};
use std::{
    io, process,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};
use tokio::signal::unix::{SignalKind, signal};

/// A shell's exit code for a program that a signal ended is this plus the signal's number.
const KILLED_BY_SIGNAL: i32 = 128;

/// Tells of the first signal. A second ends the program at once.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
            watch(kind, flag.clone()).map_err(|error| Error::local("LocalFault", error))?;
        }
        Ok(Self(flag))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Listens on a thread of its own, since the command's may be busy for seconds on end.
fn watch(kind: SignalKind, flag: Arc<AtomicBool>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = {
        let _context = runtime.enter();
        signal(kind)?
    };
    let listen = move || {
        while runtime.block_on(signals.recv()).is_some() {
            if flag.swap(true, Ordering::Relaxed) {
                process::exit(KILLED_BY_SIGNAL + kind.as_raw_value());
            }
        }
    };
    thread::Builder::new().spawn(listen).map(drop)
}
