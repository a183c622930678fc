//! Equihash on the node's SIMD units.

use crate::{NODE_DIFFERS, Native};
use assay_equihash::{Error, MAX_INPUT_LEN, Personalization, Proof, Verifier};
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
        if input.len() > MAX_INPUT_LEN {
            return Err(Error::InputTooLong);
        }
        verdict(assay_equihash_host::verify(
            params.n(),
            params.k(),
            personalization,
            input,
            solution,
        ))
    }
}

/// Reads the host's answer about a proof that is within this runtime's bounds.
fn verdict(answer: u8) -> Result<(), Error> {
    match Error::decode(&mut &[answer][..]) {
        _ if answer == VALID => Ok(()),
        Ok(Error::UnsupportedParams | Error::InputTooLong) | Err(_) => panic!("{NODE_DIFFERS}"),
        Ok(error) => Err(error),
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
    fn the_host_bounds_its_own_inputs_and_that_is_never_a_verdict() {
        let answers = [
            assay_equihash_host::verify(24, 3, [0; 8], &[], &[0; 7]),
            assay_equihash_host::verify(48, 5, [0; 8], &[0; 1025], &[0; 36]),
        ];
        assert_eq!(answers, [1, 2]);
        for answer in answers {
            assert!(std::panic::catch_unwind(|| verdict(answer)).is_err());
        }
    }
}
