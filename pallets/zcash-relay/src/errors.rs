//! The primitives' refusals, as this pallet's errors.

use crate::{Config, Error, Pallet};
use assay_header_chain::Error as ChainError;
use assay_zcash::Error as ZcashError;
use sp_runtime::DispatchError;

impl<T: Config> Pallet<T> {
    pub(crate) fn refusal(error: ZcashError) -> DispatchError {
        DispatchError::from(match error {
            ZcashError::Chain(error) => return Self::chain_refusal(error),
            ZcashError::WrongHeaderLength => Error::<T>::WrongHeaderLength,
            ZcashError::WrongSolutionPrefix => Error::<T>::WrongSolutionPrefix,
            ZcashError::VersionTooLow => Error::<T>::VersionTooLow,
            ZcashError::WrongTarget => Error::<T>::WrongTarget,
            ZcashError::HashAboveTarget => Error::<T>::HashAboveTarget,
            ZcashError::TimeTooLate => Error::<T>::TimeTooLate,
            ZcashError::MalformedTransaction => Error::<T>::MalformedTransaction,
            ZcashError::UnknownOutput => Error::<T>::UnknownOutput,
            unknown => return DispatchError::Other(unknown.into()),
        })
    }

    pub(crate) fn chain_refusal(error: ChainError) -> DispatchError {
        assay_pallet_relay::chain_refusal!(error, Error<T>)
    }
}
