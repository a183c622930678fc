//! A safe binding to the reference library, which the `randomx-rs` crate builds and links.
//!
//! The crate's own wrapper is not used, since threads must share one cache. Only a dataset gets huge pages:
//! the library does not tell where a cache lies.

#![allow(unsafe_code)]

use super::Fault;
use crate::{Hash, Input, Key};
use assay_cpu::Cpu;
use assay_randomx_engine::chunks::{CHUNK_LEN, fill_in_parallel};
use memmap2::MmapMut;
use randomx_rs as _;
use std::{
    ffi::{c_int, c_ulong, c_void},
    ptr::NonNull,
    sync::Arc,
};

const FULL_MEMORY: c_int = 4;
const JIT: c_int = 8;
/// Never writable and executable at once. The library itself asks for it only where the system does.
const SECURE_JIT: c_int = 16;
const DATASET_ITEM_LEN: usize = 64;

type Handle = NonNull<c_void>;

// `randomx_init_cache` can throw if a small allocation fails. With this ABI that is a clean abort.
unsafe extern "C-unwind" {
    safe fn randomx_get_flags() -> c_int;
    safe fn randomx_alloc_cache(flags: c_int) -> Option<Handle>;
    fn randomx_init_cache(cache: Handle, key: *const u8, key_len: usize);
    fn randomx_release_cache(cache: Handle);
    safe fn randomx_alloc_dataset(flags: c_int) -> Option<Handle>;
    safe fn randomx_dataset_item_count() -> c_ulong;
    fn randomx_get_dataset_memory(dataset: Handle) -> *mut u8;
    fn randomx_init_dataset(dataset: Handle, cache: Handle, first: c_ulong, count: c_ulong);
    fn randomx_release_dataset(dataset: Handle);
    fn randomx_create_vm(
        flags: c_int,
        cache: Option<Handle>,
        dataset: Option<Handle>,
    ) -> Option<Handle>;
    fn randomx_calculate_hash(vm: Handle, input: *const u8, input_len: usize, output: &mut Hash);
    fn randomx_destroy_vm(vm: Handle);
}

/// The 256 MiB that a key expands to.
pub struct Cache {
    handle: Handle,
    flags: c_int,
    huge_pages: bool,
}

// SAFETY: the library ties a cache to no thread.
unsafe impl Send for Cache {}
// SAFETY: the library only reads a cache once it is initialised.
unsafe impl Sync for Cache {}

impl Cache {
    /// Expands `key`, which takes about half a second.
    pub fn new(key: Key<'_>, jit: bool, huge_pages: bool) -> Result<Self, Fault> {
        let flags = flags_for(jit)?;
        let handle = randomx_alloc_cache(flags).ok_or(Fault::OutOfMemory)?;
        // SAFETY: nothing else has the new cache yet, and the key's length is its own.
        unsafe { randomx_init_cache(handle, key.bytes().as_ptr(), key.bytes().len()) };
        Ok(Self { handle, flags, huge_pages })
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // SAFETY: every machine that reads the cache keeps it alive, so none is left.
        unsafe { randomx_release_cache(self.handle) }
    }
}

/// The 2 GiB that a cache expands to.
pub struct Dataset {
    handle: Handle,
    flags: c_int,
}

// SAFETY: the library ties a dataset to no thread.
unsafe impl Send for Dataset {}
// SAFETY: threads write disjoint parts while it is built, and only read it afterwards.
unsafe impl Sync for Dataset {}

impl Dataset {
    /// Expands `cache` on `threads` threads. `None` if `is_wanted` turns false meanwhile.
    pub fn new(
        cache: &Cache,
        threads: usize,
        is_wanted: impl Fn() -> bool + Sync,
    ) -> Result<Option<Self>, Fault> {
        let handle = randomx_alloc_dataset(0).ok_or(Fault::OutOfMemory)?;
        let dataset = Self { handle, flags: cache.flags | FULL_MEMORY };
        let items = randomx_dataset_item_count() as usize;
        if cache.huge_pages {
            // SAFETY: the handle is that of a live dataset.
            let memory = unsafe { randomx_get_dataset_memory(handle) };
            advise_huge_pages(memory, items * DATASET_ITEM_LEN);
        }

        let fill = |first: usize| {
            // Whole structs are captured, since their bare handles are not `Sync`.
            let dataset = &dataset;
            let cache = &*cache;
            let count = CHUNK_LEN.min(items - first);
            // SAFETY: the range lies within the dataset, and no other chunk holds it.
            unsafe { randomx_init_dataset(dataset.handle, cache.handle, first as _, count as _) };
        };
        let is_complete = fill_in_parallel((0..items).step_by(CHUNK_LEN), threads, is_wanted, fill);
        Ok(is_complete.then_some(dataset))
    }
}

impl Drop for Dataset {
    fn drop(&mut self) {
        // SAFETY: every machine that reads the dataset keeps it alive, so none is left.
        unsafe { randomx_release_dataset(self.handle) }
    }
}

/// What a [`Machine`] reads.
pub enum Memory {
    /// Light mode, which computes each dataset item when it is needed.
    Light(Arc<Cache>),
    /// Fast mode.
    Fast(Arc<Dataset>),
}

/// A virtual machine under one key, with a 2 MiB scratchpad of its own.
pub struct Machine {
    handle: Handle,
    memory: Memory,
}

// SAFETY: a machine keeps nothing in its thread between hashes, and `hash` takes it exclusively.
unsafe impl Send for Machine {}

impl Machine {
    /// Allocates the machine.
    pub fn new(memory: Memory) -> Result<Self, Fault> {
        // SAFETY: the cache or dataset is complete, suits its flags, and is kept in `memory`.
        let handle = unsafe {
            match &memory {
                Memory::Light(cache) => randomx_create_vm(cache.flags, Some(cache.handle), None),
                Memory::Fast(dataset) => {
                    randomx_create_vm(dataset.flags, None, Some(dataset.handle))
                }
            }
        };
        Ok(Self { handle: handle.ok_or(Fault::OutOfMemory)?, memory })
    }

    /// Hashes `input`. The library sets the rounding mode that it needs, and restores the caller's.
    pub fn hash(&mut self, input: Input<'_>) -> Hash {
        let input = input.bytes();
        let mut hash = Hash::default();
        // SAFETY: the machine is live and borrowed exclusively, and the input's length is its own.
        unsafe { randomx_calculate_hash(self.handle, input.as_ptr(), input.len(), &mut hash) };
        hash
    }

    /// Whether it reads a dataset.
    pub fn is_fast(&self) -> bool {
        matches!(self.memory, Memory::Fast(_))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: the machine is live, and its memory is dropped only after this.
        unsafe { randomx_destroy_vm(self.handle) }
    }
}

pub fn flags_for(jit: bool) -> Result<c_int, Fault> {
    let mut flags = randomx_get_flags();
    if Cpu::current().is_portable() {
        flags &= JIT | SECURE_JIT;
    }
    if !jit {
        flags &= !(JIT | SECURE_JIT);
    }
    if flags & (JIT | SECURE_JIT) == JIT {
        // The library would jump into memory that it failed to make executable.
        check_jit_is_allowed()?;
        flags |= SECURE_JIT;
    }
    Ok(flags)
}

fn check_jit_is_allowed() -> Result<(), Fault> {
    let page = MmapMut::map_anon(1).map_err(|_| Fault::OutOfMemory)?;
    page.make_exec().map(drop).map_err(|_| Fault::JitForbidden)
}

/// Asks for transparent huge pages. A failure only costs speed.
#[cfg(target_os = "linux")]
fn advise_huge_pages(memory: *mut u8, len: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = memory.addr().next_multiple_of(HUGE_PAGE) - memory.addr();
    let whole_pages = (len - skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: this advice changes neither the contents nor the validity of any memory.
    unsafe { libc::madvise(memory.wrapping_add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages(_memory: *mut u8, _len: usize) {}
