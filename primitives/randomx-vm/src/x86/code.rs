//! Pages of machine code, which are never writable and executable at once.

use crate::Fault;
use memmap2::{Mmap, MmapMut};
use std::io;

pub struct Code {
    pages: Mmap,
}

impl Code {
    /// Makes `bytes` executable, in the pages of `old` if they fit there.
    pub fn new(bytes: &[u8], old: Option<Self>) -> Result<Self, Fault> {
        const GRANULE: usize = 8 << 10;
        let pages = match old {
            Some(old) if old.pages.len() >= bytes.len() => old.pages.make_mut(),
            _ => MmapMut::map_anon(bytes.len().next_multiple_of(GRANULE)),
        };
        let mut pages = pages.map_err(|_| Fault::OutOfMemory)?;
        pages[..bytes.len()].copy_from_slice(bytes);
        match pages.make_exec() {
            Ok(pages) => Ok(Self { pages }),
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(Fault::OutOfMemory),
            Err(_) => Err(Fault::JitForbidden),
        }
    }

    /// The address of the byte at `offset`.
    pub fn at(&self, offset: usize) -> *const u8 {
        &self.pages[offset]
    }
}
