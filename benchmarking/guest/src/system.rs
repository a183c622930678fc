//! What a runtime gets from `sp_io`: a panic handler, and the host's allocator.

use core::alloc::{GlobalAlloc, Layout};

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

struct HostAllocator;

#[global_allocator]
static ALLOCATOR: HostAllocator = HostAllocator;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn ext_allocator_malloc_version_1(size: usize) -> *mut u8;
    safe fn ext_allocator_free_version_1(pointer: *mut u8);
}

// SAFETY: the host hands out disjoint blocks, aligned to the eight bytes that all here needs at most.
unsafe impl GlobalAlloc for HostAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ext_allocator_malloc_version_1(layout.size())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, _: Layout) {
        ext_allocator_free_version_1(pointer);
    }
}
