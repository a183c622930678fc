//! Large, zeroed memory.

use crate::{Fault, Line};
#[cfg(target_os = "linux")]
use memmap2::Advice;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut, Range};

const HUGE_PAGE: usize = 2 << 20;

/// Lines in a mapping of their own, from the start of a huge page.
pub struct Pages {
    mapping: MmapMut,
    used: Range<usize>,
}

impl Pages {
    pub fn new(lines: usize, huge_pages: bool) -> Result<Self, Fault> {
        let len = lines * size_of::<Line>();
        let mapping = MmapMut::map_anon(len + HUGE_PAGE).map_err(|_| Fault::OutOfMemory)?;
        let address = mapping.as_ptr().addr();
        let start = address.next_multiple_of(HUGE_PAGE) - address;
        if huge_pages {
            // A failure only costs speed.
            #[cfg(target_os = "linux")]
            let _ = mapping.advise(Advice::HugePage);
        }
        Ok(Self { mapping, used: start..start + len })
    }

    /// Has the system supply all pages now, which costs less than a fault for each.
    pub fn populate(&self) {
        // One long call would keep all other threads from mapping memory.
        #[cfg(target_os = "linux")]
        for start in self.used.clone().step_by(HUGE_PAGE) {
            let len = HUGE_PAGE.min(self.used.end - start);
            // A failure only costs speed.
            let _ = self.mapping.advise_range(Advice::PopulateWrite, start, len);
        }
    }
}

impl Deref for Pages {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        bytemuck::cast_slice(&self.mapping[self.used.clone()])
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [Line] {
        bytemuck::cast_slice_mut(&mut self.mapping[self.used.clone()])
    }
}
