//! Hash chains on the node's SHA and SIMD units.

use crate::{NODE_DIFFERS, Native};
use assay_hash_chain::{Hash, Proof, Segment, Verifier};
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndDecodeSlice, PassPointerAndReadCopy},
    runtime_interface,
};

const ALL_RIGHT: u32 = u32::MAX;
const OUT_OF_BOUNDS: u32 = u32::MAX - 1;

#[runtime_interface]
pub trait AssayHashChainHost {
    /// The first segment that does not end at its checkpoint, or `u32::MAX` if there is none.
    ///
    /// A proof outside its limits is not hashed, and the result is `u32::MAX - 1`.
    #[version(1)]
    fn first_wrong_segment(
        start: PassPointerAndReadCopy<Hash, 32>,
        segments: PassFatPointerAndDecodeSlice<&[Segment]>,
    ) -> u32 {
        match (Proof { start, segments }).verify() {
            Ok(_) => ALL_RIGHT,
            Err(assay_hash_chain::Error::WrongCheckpoint(index)) => index,
            Err(_) => OUT_OF_BOUNDS,
        }
    }
}

impl Verifier for Native {
    const IS_NATIVE: bool = true;

    fn first_wrong_segment(proof: &Proof<'_>) -> Option<u32> {
        let index = assay_hash_chain_host::first_wrong_segment(proof.start, proof.segments);
        assert!(index != OUT_OF_BOUNDS, "{NODE_DIFFERS}");
        (index != ALL_RIGHT).then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer_with_last_length(iterations: u64) -> Option<u32> {
        let mut segments: Vec<_> = assay_hash_chain::segments([0; 32], 9, 3).unwrap().collect();
        segments[2].iterations = iterations;
        Native::first_wrong_segment(&Proof { start: [0; 32], segments: &segments })
    }

    #[test]
    fn verdicts_cross_the_boundary_unchanged() {
        assert_eq!([3, 4].map(answer_with_last_length), [None, Some(2)]);
    }

    #[test]
    fn the_host_bounds_its_own_inputs_and_that_is_never_a_verdict() {
        for length in [0, u64::MAX] {
            assert!(std::panic::catch_unwind(|| answer_with_last_length(length)).is_err());
        }
    }
}
