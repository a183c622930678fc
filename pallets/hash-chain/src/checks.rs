//! The check behind the call, and the trait that offers it to other pallets.

use crate::{Config, Error, Pallet, WeightInfo};
use assay_hash_chain::{self as hash_chain, Proof, VerifiedChain, Verifier};
use frame_support::{traits::Get, weights::Weight};
use sp_runtime::{DispatchError, SaturatedConversion};

/// Hash chains for other pallets. The check emits no event, and the caller charges its weight.
///
/// Anyone can copy a proof. Derive its start from the account that is to gain by it, and from a nonce.
pub trait VerifyHashChain {
    /// Checks a chain.
    fn verify_chain(proof: &Proof<'_>) -> Result<VerifiedChain, DispatchError>;

    /// The most that [`Self::verify_chain`] takes.
    fn chain_weight(proof: &Proof<'_>) -> Weight;
}

impl<T: Config> VerifyHashChain for Pallet<T> {
    fn verify_chain(proof: &Proof<'_>) -> Result<VerifiedChain, DispatchError> {
        Self::allowed_iterations(proof)?;
        Ok(proof.verify_with::<T::Verifier>().map_err(Error::<T>::from)?)
    }

    fn chain_weight(proof: &Proof<'_>) -> Weight {
        let segments = proof.segments.len().saturated_into();
        let Ok(iterations) = Self::allowed_iterations(proof) else {
            return Self::weight_of(segments, 0, 0);
        };
        let longest = proof.segments.iter().map(|segment| segment.iterations).max();
        Self::weight_of(segments, iterations, longest.unwrap_or(0).saturated_into())
    }
}

impl<T: Config> Pallet<T> {
    fn allowed_iterations(proof: &Proof<'_>) -> Result<u32, Error<T>> {
        let iterations = u32::try_from(proof.iterations()?).ok();
        iterations.filter(|total| *total <= T::MaxIterations::get()).ok_or(Error::TooManyIterations)
    }

    /// For `iterations` in all, of which `longest` are in the longest segment.
    pub(crate) fn weight_of(segments: u32, iterations: u32, longest: u32) -> Weight {
        T::WeightInfo::verify_chain(segments).saturating_add(if T::Verifier::IS_NATIVE {
            Self::native_weight(iterations, longest)
        } else {
            T::WeightInfo::wasm_iterations(iterations)
        })
    }

    /// The lanes are all busy until the last segment has started. What is left then takes no longer than the
    /// longest segment. So that segment is priced at the serial rate, and all others at the parallel rate.
    fn native_weight(iterations: u32, longest: u32) -> Weight {
        let others = T::WeightInfo::native_parallel_iterations(iterations.saturating_sub(longest));
        let by_shape = T::WeightInfo::native_iterations(longest).saturating_add(others);
        by_shape.min(T::WeightInfo::native_iterations(iterations))
    }
}

impl<T> From<hash_chain::Error> for Error<T> {
    fn from(error: hash_chain::Error) -> Self {
        match error {
            hash_chain::Error::NoSegments => Self::NoSegments,
            hash_chain::Error::TooManySegments => Self::TooManySegments,
            hash_chain::Error::EmptySegment => Self::EmptySegment,
            hash_chain::Error::TooManyIterations => Self::TooManyIterations,
            hash_chain::Error::WrongCheckpoint(_) => Self::WrongCheckpoint,
        }
    }
}
