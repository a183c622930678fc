//! The primitives' errors, as this pallet's.

use crate::{Config, Error, Pallet, Protocol};
use assay_header_chain::{Error as ChainError, Unmet};
use frame_support::pallet_prelude::DispatchError;

impl<T: Config<I>, I: 'static> Pallet<T, I> {
    pub(crate) fn dispatch_error(error: <T::Protocol as Protocol>::Error) -> DispatchError {
        match T::Protocol::pallet_error::<T, I>(&error) {
            Some(named) => named.into(),
            None => DispatchError::Other(error.into()),
        }
    }
}

impl<T, I> From<Unmet> for Error<T, I> {
    fn from(unmet: Unmet) -> Self {
        match unmet {
            Unmet::OtherNetwork => Self::OtherNetwork,
            Unmet::RelayBehind { .. } => Self::RelayBehind,
            Unmet::NotFinal => Self::NotFinal,
            Unmet::TooFewConfirmations { .. } => Self::TooFewConfirmations,
        }
    }
}

impl<T, I> From<ChainError> for Error<T, I> {
    fn from(error: ChainError) -> Self {
        match error {
            ChainError::InvalidNetwork => Self::InvalidNetwork,
            ChainError::InvalidCheckpoint => Self::InvalidCheckpoint,
            ChainError::TooLittleHistory => Self::TooLittleHistory,
            ChainError::EraTooEarly => Self::EraTooEarly,
            ChainError::TooManyEras => Self::TooManyEras,
            ChainError::EmptyBatch => Self::EmptyBatch,
            ChainError::NotConsecutive => Self::NotConsecutive,
            ChainError::UnknownParent => Self::UnknownParent,
            ChainError::ForkTooDeep => Self::ForkTooDeep,
            ChainError::ForkTooLong => Self::ForkTooLong,
            ChainError::TimeTooEarly => Self::TimeTooEarly,
            ChainError::TimeInFuture => Self::TimeInFuture,
            ChainError::Overflow => Self::Overflow,
            ChainError::AboveTip => Self::AboveTip,
            ChainError::TooOld => Self::TooOld,
            ChainError::NotInBestChain => Self::NotInBestChain,
            ChainError::WrongBranch => Self::WrongBranch,
        }
    }
}
