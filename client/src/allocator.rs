//! Ends the program as any local fault does when memory runs out. Rust would abort it, with no JSON.

#![allow(unsafe_code)]

use crate::LOCAL_FAULT;
use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

const FOR_PROGRAMS: &str = concat!(
    r#"{"error":{"code":"OutOfMemory","message":"the command needs more memory than it can get"}}"#,
    "\n"
);
const FOR_PEOPLE: &str = "error: the command needs more memory than it can get (OutOfMemory)\n";

static IS_JSON: AtomicBool = AtomicBool::new(false);

/// Chooses whether a lack of memory is reported as JSON.
pub fn report_as_json(is_json: bool) {
    IS_JSON.store(is_json, Ordering::Relaxed);
}

/// The system's allocator, which ends the program when an allocation fails.
struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

// SAFETY: each method passes its arguments to `System`, and returns that result or never returns. None unwinds.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `memory` came from `System`.
        or_exit(unsafe { System.realloc(memory, layout, new_size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `memory` came from `System`.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[inline]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        exit_out_of_memory();
    }
    memory
}

/// Nothing here may allocate or take a lock. To files and stores, this exit is the same as a kill.
#[cold]
fn exit_out_of_memory() -> ! {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    // Only the first thread reports, and any other waits for the exit.
    while IS_REPORTED.swap(true, Ordering::Relaxed) {
        thread::sleep(Duration::from_secs(1));
    }
    let (stream, text) = if IS_JSON.load(Ordering::Relaxed) {
        (libc::STDOUT_FILENO, FOR_PROGRAMS)
    } else {
        (libc::STDERR_FILENO, FOR_PEOPLE)
    };
    // SAFETY: `text` is valid for its length, and `_exit` has no precondition.
    unsafe {
        libc::write(stream, text.as_ptr().cast(), text.len());
        libc::_exit(LOCAL_FAULT.into())
    }
}
