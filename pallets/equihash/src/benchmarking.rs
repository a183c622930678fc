//! A valid solution is the worst case, since it passes through every check.

use crate::{Config, InWasm, Network, Pallet, Params, Proof, Verifier};
use assay_equihash::samples;
use assay_pallet_support::carry;
use assay_zcash::{
    Candidate,
    synthetic::{ZCASH_HEADER, header_proof},
};
use frame_benchmarking::v2::*;

fn check<V: Verifier>(proof: Proof<'_>) {
    assert_eq!(V::verify(core::hint::black_box(&proof)), Ok(()));
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn verify_solution() -> Result<(), BenchmarkError> {
        let who = whitelisted_caller();
        let proof = samples::proof(Params::N200K9);
        #[block]
        {
            let (input, solution) = carry::<T, _>((proof.input.to_vec(), proof.solution.to_vec()))?;
            let proof = Proof { input: &input, solution: &solution, ..proof };
            Pallet::<T>::announce_solution(who, &proof);
        }
        Ok(())
    }

    #[benchmark]
    fn verify_zcash_header() -> Result<(), BenchmarkError> {
        let who = whitelisted_caller();
        #[block]
        {
            let header = carry::<T, _>(ZCASH_HEADER.to_vec())?;
            let header = Candidate::check(sp_io::hashing::sha2_256, Network::Testnet, &header)
                .map_err(<&str>::from)?;
            Pallet::<T>::announce_header(who, Network::Testnet, &header);
        }
        Ok(())
    }

    #[benchmark]
    fn native_k5() {
        #[block]
        {
            check::<T::Verifier>(samples::proof(Params::N144K5));
        }
    }

    #[benchmark]
    fn native_k7() {
        #[block]
        {
            check::<T::Verifier>(samples::proof(Params::N192K7));
        }
    }

    #[benchmark]
    fn native_k9() {
        #[block]
        {
            check::<T::Verifier>(samples::proof(Params::N200K9));
        }
    }

    #[benchmark]
    fn native_zcash() {
        #[block]
        {
            check::<T::Verifier>(header_proof());
        }
    }

    #[benchmark]
    fn wasm_k5() {
        #[block]
        {
            check::<InWasm>(samples::proof(Params::N144K5));
        }
    }

    #[benchmark]
    fn wasm_k7() {
        #[block]
        {
            check::<InWasm>(samples::proof(Params::N192K7));
        }
    }

    #[benchmark]
    fn wasm_k9() {
        #[block]
        {
            check::<InWasm>(samples::proof(Params::N200K9));
        }
    }

    #[benchmark]
    fn wasm_zcash() {
        #[block]
        {
            check::<InWasm>(header_proof());
        }
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::tests::Test);
}
