//! Keeps the program's own code and constants from taking up a small memory budget.
//!
//! Linux caches a file in runs of pages, and maps a whole run when one byte of it is used. A run can have 2 MiB,
//! depending on how the file was last read or written. So several MiB become resident that a solver never uses.

#[cfg(target_os = "linux")]
pub use linux::release_idle_code;

/// Other systems are left to manage the program's code themselves.
#[cfg(not(target_os = "linux"))]
pub fn release_idle_code() {}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux {
    use libc::{PF_W, PT_LOAD, c_int, c_void, dl_phdr_info};
    use std::{ptr, slice};

    /// A multiple of every page size.
    const PIECE_LEN: usize = 64 << 10;

    /// Stops counting code as resident until it next runs, and then has it come back in small pieces.
    pub fn release_idle_code() {
        // SAFETY: `release_object` has the signature that the loader calls, and uses no data.
        unsafe { libc::dl_iterate_phdr(Some(release_object), ptr::null_mut()) };
    }

    /// Releases the read-only segments of the program, or of one of its libraries.
    ///
    /// # Safety
    ///
    /// `object` must come from the loader, which keeps it loaded during the call.
    unsafe extern "C" fn release_object(
        object: *mut dl_phdr_info,
        _: usize,
        _: *mut c_void,
    ) -> c_int {
        // SAFETY: the caller vouches for the pointer.
        let object = unsafe { &*object };
        // SAFETY: the loader states where the object's segment headers are, and how many.
        let segments = unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let read_only = segments.iter().filter(|it| it.p_type == PT_LOAD && it.p_flags & PF_W == 0);
        for segment in read_only {
            let start = object.dlpi_addr.wrapping_add(segment.p_vaddr) as usize;
            let end = start + segment.p_filesz as usize;
            for piece in start.div_ceil(PIECE_LEN)..end / PIECE_LEN {
                let address = (piece * PIECE_LEN) as *mut c_void;
                // A run is never mapped past a mapping's end, and pieces with different flags are separate mappings.
                if piece % 2 == 0 {
                    // SAFETY: this advice does not change what the memory holds.
                    unsafe { libc::madvise(address, PIECE_LEN, libc::MADV_NOHUGEPAGE) };
                }
                // SAFETY: not even the loader writes to this segment, so each page comes back the same from its file.
                unsafe { libc::madvise(address, PIECE_LEN, libc::MADV_DONTNEED) };
            }
        }
        // Zero asks for the next object.
        0
    }
}
