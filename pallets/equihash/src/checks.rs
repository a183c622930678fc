//! The checks behind the calls, and the trait that offers them to other pallets.

use crate::{Config, Error, Event, Pallet, WeightInfo};
use assay_equihash::{
    self as equihash, Params, Proof, Verifier,
    zcash::{self, Network, VerifiedHeader},
};
use frame_support::{
    dispatch::{DispatchErrorWithPostInfo, DispatchResultWithPostInfo, WithPostDispatchInfo},
    weights::Weight,
};
use sp_io::hashing::sha2_256;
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
        zcash::check_version(header).map_err(Error::<T>::from)?;
        Ok(zcash::verify_header_with::<T::Verifier>(sha2_256, network, header)
            .map_err(Error::<T>::from)?)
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
}

// These take the verifier as a parameter so that the benchmarks can time the rest on its own.
impl<T: Config> Pallet<T> {
    pub(crate) fn do_verify<V: Verifier>(
        who: T::AccountId,
        proof: &Proof<'_>,
    ) -> DispatchResultWithPostInfo {
        V::verify(proof)
            .map_err(|error| Self::refusal(error.into(), T::WeightInfo::verify_solution()))?;
        let Proof { params, personalization, .. } = *proof;
        Self::deposit_event(Event::SolutionVerified {
            who,
            id: proof.id(),
            params,
            personalization,
        });
        Ok(().into())
    }

    pub(crate) fn do_verify_zcash_header<V: Verifier>(
        who: T::AccountId,
        network: Network,
        header: &[u8],
    ) -> DispatchResultWithPostInfo {
        let without_hashing = T::WeightInfo::verify_zcash_header();
        zcash::check_version(header)
            .map_err(|error| Error::<T>::from(error).with_weight(without_hashing))?;
        let header = zcash::verify_header_with::<V>(sha2_256, network, header)
            .map_err(|error| Self::refusal(error, without_hashing))?;
        let id = header.id();
        let work = header.work();
        Self::deposit_event(Event::ZcashHeaderVerified { who, id, work, network });
        Ok(().into())
    }

    fn refusal(error: zcash::Error, without_hashing: Weight) -> DispatchErrorWithPostInfo {
        let has_hashed = matches!(error, zcash::Error::Solution(error) if error.follows_hashing());
        let error = Error::<T>::from(error);
        if has_hashed { error.into() } else { error.with_weight(without_hashing) }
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

impl<T> From<zcash::Error> for Error<T> {
    fn from(error: zcash::Error) -> Self {
        match error {
            zcash::Error::WrongHeaderLength => Self::WrongHeaderLength,
            zcash::Error::WrongSolutionPrefix => Self::WrongSolutionPrefix,
            zcash::Error::InvalidTarget(_) => Self::InvalidTarget,
            zcash::Error::TargetAboveLimit => Self::TargetAboveLimit,
            zcash::Error::HashAboveTarget => Self::HashAboveTarget,
            zcash::Error::Solution(error) => error.into(),
        }
    }
}

impl<T> From<zcash::VersionTooLow> for Error<T> {
    fn from(_: zcash::VersionTooLow) -> Self {
        Self::VersionTooLow
    }
}
