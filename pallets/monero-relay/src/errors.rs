//! The primitives' refusals, as this pallet's errors.

use crate::{Config, Error, Pallet};
use assay_header_chain::Error as ChainError;
use assay_monero::Error as MoneroError;
use assay_randomx::Error::UnsupportedMoneroVersion;
use sp_runtime::DispatchError;

impl<T: Config> Pallet<T> {
    pub(crate) fn refusal(error: MoneroError) -> DispatchError {
        DispatchError::from(match error {
            MoneroError::Chain(error) => return Self::chain_refusal(error),
            MoneroError::WrongVersion => Error::<T>::WrongVersion,
            MoneroError::SeedNotFinal => Error::<T>::SeedNotFinal,
            MoneroError::Blob(UnsupportedMoneroVersion) => Error::<T>::UnsupportedMoneroVersion,
            MoneroError::Blob(_) => Error::<T>::MalformedHeader,
            unknown => return DispatchError::Other(unknown.into()),
        })
    }

    pub(crate) fn chain_refusal(error: ChainError) -> DispatchError {
        assay_pallet_relay::chain_refusal!(error, Error<T>)
    }
}
