//! The slowest iterations are those of one long segment, and the heaviest segments the shortest.

use crate::{
    Config, InWasm, MAX_SEGMENTS, Pallet, Proof, Segment, Segments, Verifier, VerifyHashChain,
};
use assay_pallet_support::carry;
use core::hint::black_box;
use frame_benchmarking::v2::*;
use frame_support::traits::Get;
use frame_system::RawOrigin;

const START: [u8; 32] = [7; 32];

/// The segments that fill the lanes of the SHA instructions.
const LANES: usize = 4;

/// Shares `iterations` evenly. A wrong checkpoint takes as long to find as a right one.
fn hash_segments<V: Verifier, const SEGMENTS: usize>(iterations: u32) {
    let iterations = u64::from(iterations).div_ceil(SEGMENTS as u64);
    let segments = [Segment { iterations, checkpoint: START }; SEGMENTS];
    assert_eq!(
        V::first_wrong_segment(black_box(&Proof { start: START, segments: &segments })),
        Some(0)
    );
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn verify_chain(
        s: Linear<1, { MAX_SEGMENTS.min(T::MaxIterations::get()) }>,
    ) -> Result<(), BenchmarkError> {
        let segments = assay_hash_chain::segments(START, s.into(), 1).map_err(|_| "no chain")?;
        let segments = Segments::truncate_from(segments.collect());
        let origin = RawOrigin::Signed(whitelisted_caller()).into();
        #[block]
        {
            let segments = carry::<T, _>(segments)?;
            black_box(Pallet::<T>::chain_weight(&Proof { start: START, segments: &segments }));
            Pallet::<T>::verify(origin, START, segments)?;
        }
        Ok(())
    }

    #[benchmark]
    fn native_iterations(i: Linear<1, 1_000_000>) {
        #[block]
        {
            hash_segments::<T::Verifier, 1>(i);
        }
    }

    #[benchmark]
    fn native_parallel_iterations(i: Linear<1, 1_000_000>) {
        #[block]
        {
            hash_segments::<T::Verifier, LANES>(i);
        }
    }

    #[benchmark]
    fn wasm_iterations(i: Linear<1, 100_000>) {
        #[block]
        {
            hash_segments::<InWasm, 1>(i);
        }
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::tests::Test);
}
