//! Writes gigabytes on a thread of its own, so that making receipts does not wait for the disk.

use std::{
    fs::File,
    io::{self, Write},
    sync::mpsc,
    thread,
};

const WAITING_CHUNKS: usize = 16;
const CHUNKS_BETWEEN_RELEASES: usize = 16;

/// Writes each chunk that `make` returns, up to the first that is empty. A failure of the disk comes first.
pub fn spool<E>(
    file: &File,
    mut make: impl FnMut() -> Result<Vec<u8>, E>,
) -> io::Result<Result<(), E>> {
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(WAITING_CHUNKS);
        let writer = thread::Builder::new().spawn_scoped(scope, || write_chunks(file, receiver))?;
        let made = loop {
            let chunk = match make() {
                Ok(chunk) => chunk,
                Err(error) => break Err(error),
            };
            // Sending fails only once the writer has.
            if chunk.is_empty() || sender.send(chunk).is_err() {
                break Ok(());
            }
        };
        drop(sender);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(made)
    })
}

fn write_chunks(mut file: &File, chunks: mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    for (number, chunk) in (1_usize..).zip(chunks) {
        file.write_all(&chunk)?;
        if number.is_multiple_of(CHUNKS_BETWEEN_RELEASES) {
            release_cache(file);
        }
    }
    Ok(())
}

/// Has the system start on what is written, and reuse its memory, where it would keep all for the end.
#[cfg(target_os = "linux")]
fn release_cache(file: &File) {
    // This is only advice.
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn release_cache(_: &File) {}
