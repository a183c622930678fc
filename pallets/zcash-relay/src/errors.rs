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
        DispatchError::from(match error {
            ChainError::InvalidNetwork => Error::<T>::InvalidNetwork,
            ChainError::InvalidCheckpoint => Error::<T>::InvalidCheckpoint,
            ChainError::TooLittleHistory => Error::<T>::TooLittleHistory,
            ChainError::EraTooEarly => Error::<T>::EraTooEarly,
            ChainError::TooManyEras => Error::<T>::TooManyEras,
            ChainError::EmptyBatch => Error::<T>::EmptyBatch,
            ChainError::NotConsecutive => Error::<T>::NotConsecutive,
            ChainError::UnknownParent => Error::<T>::UnknownParent,
            ChainError::ForkTooDeep => Error::<T>::ForkTooDeep,
            ChainError::ForkTooLong => Error::<T>::ForkTooLong,
            ChainError::TimeTooEarly => Error::<T>::TimeTooEarly,
            ChainError::TimeInFuture => Error::<T>::TimeInFuture,
            ChainError::Overflow => Error::<T>::Overflow,
            ChainError::AboveTip => Error::<T>::AboveTip,
            ChainError::TooOld => Error::<T>::TooOld,
            ChainError::NotInBestChain => Error::<T>::NotInBestChain,
            ChainError::WrongBranch => Error::<T>::WrongBranch,
            unknown => return DispatchError::Other(unknown.into()),
        })
    }
}
