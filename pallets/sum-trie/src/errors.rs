//! The pallet's error for each of the trie's.

use crate::Error;
use assay_sum_trie::{Error as TrieError, MultiproofError, ProofError};

impl<T> From<TrieError> for Error<T> {
    fn from(error: TrieError) -> Self {
        match error {
            TrieError::DuplicatePath => Self::DuplicatePath,
            TrieError::LeafNotFound => Self::LeafNotFound,
            TrieError::SumOverflow => Self::SumOverflow,
            TrieError::WeightInPlainTrie => Self::WeightInPlainTrie,
            TrieError::PositionOutOfRange => Self::PositionOutOfRange,
            TrieError::OutOfBudget => Self::OutOfWeight,
            TrieError::DamagedPage => Self::DamagedPage,
        }
    }
}

impl<T> From<ProofError> for Error<T> {
    fn from(error: ProofError) -> Self {
        match error {
            ProofError::Malformed => Self::Malformed,
            ProofError::WeightInPlainTrie => Self::WeightInPlainTrie,
            ProofError::SumOverflow => Self::SumOverflow,
            ProofError::RootMismatch => Self::RootMismatch,
            ProofError::NotClosest => Self::NotClosest,
            ProofError::NotAtWeight => Self::NotAtWeight,
        }
    }
}

impl<T> From<MultiproofError> for Error<T> {
    fn from(error: MultiproofError) -> Self {
        match error {
            MultiproofError::Stale => Self::StaleWitness,
            MultiproofError::Short => Self::ShortWitness,
            MultiproofError::Padded => Self::PaddedWitness,
            MultiproofError::RootMismatch => Self::FalseWitness,
            MultiproofError::Trie(error) => error.into(),
            MultiproofError::Malformed => Self::MalformedWitness,
        }
    }
}
