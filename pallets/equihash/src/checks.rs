//! The checks behind the calls, and the trait that offers them to other pallets.

use crate::{Config, Error, Event, Network, Pallet, VerifiedHeader, WeightInfo};
use assay_equihash::{self as equihash, Params, Proof, Verifier};
use assay_zcash::Candidate;
use frame_support::{
    dispatch::{DispatchErrorWithPostInfo, WithPostDispatchInfo},
    weights::Weight,
};
use sp_runtime::{DispatchError, DispatchResult};

/// Equihash checks for other pallets. They emit no event, and the caller charges their weight.
///
/// Anyone can copy a proof. Bind its input to the account that is to gain by it, and to a nonce.
pub trait VerifyEquihash {
    /// Checks a solution.
    fn verify_solution(proof: &Proof<'_>) -> DispatchResult;

    /// The most that [`Self::verify_solution`] takes.
    fn solution_weight(params: Params) -> Weight;

    /// Checks a Zcash header.
    fn verify_zcash(network: Network, header: &[u8]) -> Result<VerifiedHeader, DispatchError>;

    /// The most that [`Self::verify_zcash`] takes.
    fn zcash_header_weight() -> Weight;
}

impl<T: Config> VerifyEquihash for Pallet<T> {
    fn verify_solution(proof: &Proof<'_>) -> DispatchResult {
        Ok(T::Verifier::verify(proof).map_err(Error::<T>::from)?)
    }

    fn solution_weight(params: Params) -> Weight {
        // The cost follows the number of leaves, 2^k.
        match (T::Verifier::IS_NATIVE, params.k()) {
            (true, ..=5) => T::WeightInfo::native_k5(),
            (true, ..=7) => T::WeightInfo::native_k7(),
            (true, _) => T::WeightInfo::native_k9(),
            (false, ..=5) => T::WeightInfo::wasm_k5(),
            (false, ..=7) => T::WeightInfo::wasm_k7(),
            (false, _) => T::WeightInfo::wasm_k9(),
        }
    }

    fn verify_zcash(network: Network, header: &[u8]) -> Result<VerifiedHeader, DispatchError> {
        let header = Candidate::check(sp_io::hashing::sha2_256, network, header)
            .map_err(Self::header_error)?;
        Ok(header.verify::<T::Verifier>().map_err(Error::<T>::from)?)
    }

    fn zcash_header_weight() -> Weight {
        let solution = if T::Verifier::IS_NATIVE {
            T::WeightInfo::native_zcash()
        } else {
            T::WeightInfo::wasm_zcash()
        };
        T::WeightInfo::verify_zcash_header().saturating_add(solution)
    }
}

impl<T: Config> Pallet<T> {
    pub(crate) fn verify_weight(n: u32, k: u32) -> Weight {
        let check = Params::new(n, k).map_or(Weight::zero(), Self::solution_weight);
        T::WeightInfo::verify_solution().saturating_add(check)
    }

    pub(crate) fn announce_solution(who: T::AccountId, proof: &Proof<'_>) {
        let Proof { params, personalization, .. } = *proof;
        let id = proof.id();
        Self::deposit_event(Event::SolutionVerified { who, id, params, personalization });
    }

    pub(crate) fn announce_header(who: T::AccountId, network: Network, header: &Candidate<'_>) {
        let (id, work) = (header.id(), header.work());
        Self::deposit_event(Event::ZcashHeaderVerified { who, id, work, network });
    }

    /// Charges only `without_hashing`, unless it took hashing to find the `error`.
    pub(crate) fn charge(
        error: equihash::Error,
        without_hashing: Weight,
    ) -> DispatchErrorWithPostInfo {
        let rejection = Error::<T>::from(error);
        if error.follows_hashing() {
            rejection.into()
        } else {
            rejection.with_weight(without_hashing)
        }
    }

    pub(crate) fn header_error(error: assay_zcash::Error) -> DispatchError {
        use assay_zcash::Error::*;
        DispatchError::from(match error {
            WrongHeaderLength => Error::<T>::WrongHeaderLength,
            WrongSolutionPrefix => Error::<T>::WrongSolutionPrefix,
            VersionTooLow => Error::<T>::VersionTooLow,
            InvalidTarget(_) => Error::<T>::InvalidTarget,
            TargetAboveLimit => Error::<T>::TargetAboveLimit,
            HashAboveTarget => Error::<T>::HashAboveTarget,
            Solution(error) => error.into(),
            // Only a relay makes these checks.
            Chain(_) | WrongTarget | TimeTooLate | MalformedTransaction | UnknownOutput => {
                return DispatchError::Other(error.into());
            }
        })
    }
}

impl<T> From<equihash::Error> for Error<T> {
    fn from(error: equihash::Error) -> Self {
        match error {
            equihash::Error::UnsupportedParams => Self::UnsupportedParams,
            equihash::Error::InputTooLong => Self::InputTooLong,
            equihash::Error::WrongSolutionLength => Self::WrongSolutionLength,
            equihash::Error::IndicesOutOfOrder => Self::IndicesOutOfOrder,
            equihash::Error::NoCollision => Self::NoCollision,
            equihash::Error::NonZeroRoot => Self::NonZeroRoot,
            equihash::Error::DuplicateIndex => Self::DuplicateIndex,
        }
    }
}
