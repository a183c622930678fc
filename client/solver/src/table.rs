//! Arrays so long that any `u16` indexes them without a check. Only the part that is written takes memory.

use bytemuck::Pod;
use memmap2::MmapMut;
use std::{
    io,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

pub struct Table<T, const LEN: usize>(MmapMut, PhantomData<T>);

impl<T: Pod, const LEN: usize> Table<T, LEN> {
    pub fn zeroed() -> io::Result<Self> {
        let memory = MmapMut::map_anon(size_of::<[T; LEN]>())?;
        // One huge page would make all of it resident. A system without them rejects this advice.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::NoHugePage);
        Ok(Self(memory, PhantomData))
    }
}

impl<T: Pod, const LEN: usize> Deref for Table<T, LEN> {
    type Target = [T; LEN];

    #[inline]
    fn deref(&self) -> &[T; LEN] {
        bytemuck::cast_slice(&self.0).first_chunk().expect("the map has this length")
    }
}

impl<T: Pod, const LEN: usize> DerefMut for Table<T, LEN> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T; LEN] {
        bytemuck::cast_slice_mut(&mut self.0).first_chunk_mut().expect("the map has this length")
    }
}
