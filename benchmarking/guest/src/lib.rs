//! Assay's Equihash verifier and its peer in one Wasm blob, which the node's executor can run.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(missing_docs, unsafe_code)]

#[cfg(feature = "std")]
include!(concat!(env!("OUT_DIR"), "/wasm_binary.rs"));

/// How many headers each export verifies, so that starting an instance counts for little.
pub const REPEATS: u64 = 50;

#[cfg(substrate_runtime)]
mod exports {
    use assay_equihash::{Proof, samples::ZCASH_HEADER, zcash::proof_in};
    use core::{
        alloc::{GlobalAlloc, Layout},
        hint::black_box,
    };

    /// Gives the executor an empty result.
    fn repeat(is_valid: fn(&Proof<'_>) -> bool) -> u64 {
        assert!((0..super::REPEATS).all(|_| is_valid(black_box(&proof_in(ZCASH_HEADER)))));
        0
    }

    #[unsafe(no_mangle)]
    extern "C" fn verify_with_assay(_input: u32, _len: u32) -> u64 {
        repeat(|proof| proof.verify().is_ok())
    }

    #[unsafe(no_mangle)]
    extern "C" fn verify_with_peer(_input: u32, _len: u32) -> u64 {
        repeat(|proof| {
            let (input, nonce) = proof.input.split_at(108);
            equihash::is_valid_solution(200, 9, input, nonce, proof.solution).is_ok()
        })
    }

    #[panic_handler]
    fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
        core::arch::wasm32::unreachable()
    }

    /// The allocator that a runtime gets from its host.
    struct HostAllocator;

    #[global_allocator]
    static ALLOCATOR: HostAllocator = HostAllocator;

    #[link(wasm_import_module = "env")]
    unsafe extern "C" {
        safe fn ext_allocator_malloc_version_1(size: usize) -> *mut u8;
        safe fn ext_allocator_free_version_1(pointer: *mut u8);
    }

    // SAFETY: the host hands out disjoint blocks, aligned to the eight bytes that both verifiers need.
    unsafe impl GlobalAlloc for HostAllocator {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            ext_allocator_malloc_version_1(layout.size())
        }

        unsafe fn dealloc(&self, pointer: *mut u8, _: Layout) {
            ext_allocator_free_version_1(pointer);
        }
    }
}
