//! Hash chains on the node's SHA and SIMD units.

use crate::Native;
use assay_hash_chain::{Hash, Proof, Segment, Verifier};
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndDecodeSlice, PassPointerAndReadCopy},
    runtime_interface,
};

const ALL_RIGHT: u32 = u32::MAX;

#[runtime_interface]
pub trait AssayHashChainHost {
    /// The first segment that does not end at its checkpoint, or `u32::MAX` if there is none.
    ///
    /// A proof outside its limits is not hashed, and counts as wrong from segment 0.
    #[version(1)]
    fn first_wrong_segment(
        start: PassPointerAndReadCopy<Hash, 32>,
        segments: PassFatPointerAndDecodeSlice<&[Segment]>,
    ) -> u32 {
        match (Proof { start, segments }).verify() {
            Ok(_) => ALL_RIGHT,
            Err(assay_hash_chain::Error::WrongCheckpoint(index)) => index,
            Err(_) => 0,
        }
    }
}

impl Verifier for Native {
    const IS_NATIVE: bool = true;

    fn first_wrong_segment(proof: &Proof<'_>) -> Option<u32> {
        let index = assay_hash_chain_host::first_wrong_segment(proof.start, proof.segments);
        (index != ALL_RIGHT).then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_cross_the_boundary_and_the_host_bounds_its_own_inputs() {
        let mut segments: Vec<_> = assay_hash_chain::segments([0; 32], 9, 3).unwrap().collect();
        let mut answer = |last_length| {
            segments[2].iterations = last_length;
            Native::first_wrong_segment(&Proof { start: [0; 32], segments: &segments })
        };
        assert_eq!([3, 4, 0, u64::MAX].map(&mut answer), [None, Some(2), Some(0), Some(0)]);
    }
}
