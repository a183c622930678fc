//! Chains on a processor's SHA instructions, interleaved so that one runs while another waits.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
use super::arm_sha2::advance_in;
#[cfg(target_arch = "x86_64")]
use super::sha_ni::advance_in;
use super::{SHA_STREAMS, State};
use assay_cpu::Cpu;

/// Returns the chains that it has not advanced: none, or all if `cpu` lacks the instructions.
pub fn advance(cpu: Cpu, states: &mut [State], steps: u64) -> &mut [State] {
    if !cpu.has_sha() {
        return states;
    }
    let kernels = [advance_in::<1>, advance_in::<2>, advance_in::<3>, advance_in::<SHA_STREAMS>];
    for group in states.chunks_mut(SHA_STREAMS) {
        // SAFETY: the instructions that these kernels enable were just detected.
        unsafe { kernels[group.len() - 1](group, steps) }
    }
    &mut []
}
