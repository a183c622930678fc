//! Ctrl-C, for commands that have something to finish first.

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

const KILLED_BY_SIGINT: i32 = 130;

/// Tells of the first Ctrl-C. The second ends the program at once.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        watch(flag.clone()).map_err(|error| Error::local("LocalFault", error))?;
        Ok(Self(flag))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Listens on a thread of its own, since the command's may be busy for seconds on end.
fn watch(flag: Arc<AtomicBool>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = {
        let _context = runtime.enter();
        signal(SignalKind::interrupt())?
    };
    let listen = move || {
        runtime.block_on(signals.recv());
        flag.store(true, Ordering::Relaxed);
        runtime.block_on(signals.recv());
        process::exit(KILLED_BY_SIGINT)
    };
    thread::Builder::new().spawn::<_, ()>(listen).map(drop)
}
