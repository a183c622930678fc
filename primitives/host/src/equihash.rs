//! Equihash on the node's SIMD units.

use crate::Native;
use assay_equihash::{Error, Personalization, Proof, Verifier};
use codec::Decode;
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndRead, PassPointerAndReadCopy},
    runtime_interface,
};

const VALID: u8 = 0;

#[runtime_interface]
pub trait AssayEquihashHost {
    /// 0 for a valid solution, and otherwise the index of the [`Error`].
    #[version(1)]
    fn verify(
        n: u32,
        k: u32,
        personalization: PassPointerAndReadCopy<Personalization, 8>,
        input: PassFatPointerAndRead<&[u8]>,
        solution: PassFatPointerAndRead<&[u8]>,
    ) -> u8 {
        assay_equihash::Params::new(n, k)
            .and_then(|params| Proof { params, personalization, input, solution }.verify())
            .map_or_else(|error| codec::Encode::encode(&error)[0], |()| VALID)
    }
}

impl Verifier for Native {
    const IS_NATIVE: bool = true;

    fn verify(proof: &Proof<'_>) -> Result<(), Error> {
        let Proof { params, personalization, input, solution } = *proof;
        match assay_equihash_host::verify(params.n(), params.k(), personalization, input, solution)
        {
            VALID => Ok(()),
            index => Err(Error::decode(&mut &[index][..])
                .expect("version 1 gives no error that it did not start with; qed")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use assay_equihash::{Params, samples};

    #[test]
    fn verdicts_cross_the_boundary_unchanged() {
        let valid = samples::proof(Params::N96K5);
        for (proof, verdict) in [
            (valid, Ok(())),
            (Proof { input: &[0; 1025], ..valid }, Err(Error::InputTooLong)),
            (Proof { solution: &[], ..valid }, Err(Error::WrongSolutionLength)),
            (Proof { input: &[], ..valid }, Err(Error::NoCollision)),
        ] {
            assert_eq!(Native::verify(&proof), verdict);
        }
    }

    #[test]
    fn the_host_refuses_parameters_outside_the_list() {
        assert_eq!(assay_equihash_host::verify(24, 3, [0; 8], &[], &[0; 7]), 1);
    }
}
