//! The slowest iterations are those of one long segment, and the dearest segments the shortest.

use crate::{
    Config, InWasm, MAX_SEGMENTS, Pallet, Proof, Segment, Segments, Verifier, VerifyHashChain,
};
use assay_pallet_common::carry;
use core::hint::black_box;
use frame_benchmarking::v2::*;
use frame_support::traits::Get;
use frame_system::RawOrigin;

const START: [u8; 32] = [7; 32];

/// A wrong checkpoint takes as long to find as a right one.
fn hash_segment<V: Verifier>(iterations: u32) {
    let segments = [Segment { iterations: iterations.into(), checkpoint: START }];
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
            hash_segment::<T::Verifier>(i);
        }
    }

    #[benchmark]
    fn wasm_iterations(i: Linear<1, 100_000>) {
        #[block]
        {
            hash_segment::<InWasm>(i);
        }
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::tests::Test);
}
