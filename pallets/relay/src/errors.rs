//! The refusals that both relays have.

/// Turns a refusal by the header chain into the variant of that name in a pallet's `Error`.
#[macro_export]
macro_rules! chain_refusal {
    ($refusal:expr, $errors:ty) => {{
        use $crate::ChainError;
        match $refusal {
            ChainError::InvalidNetwork => <$errors>::InvalidNetwork.into(),
            ChainError::InvalidCheckpoint => <$errors>::InvalidCheckpoint.into(),
            ChainError::TooLittleHistory => <$errors>::TooLittleHistory.into(),
            ChainError::EraTooEarly => <$errors>::EraTooEarly.into(),
            ChainError::TooManyEras => <$errors>::TooManyEras.into(),
            ChainError::EmptyBatch => <$errors>::EmptyBatch.into(),
            ChainError::NotConsecutive => <$errors>::NotConsecutive.into(),
            ChainError::UnknownParent => <$errors>::UnknownParent.into(),
            ChainError::ForkTooDeep => <$errors>::ForkTooDeep.into(),
            ChainError::ForkTooLong => <$errors>::ForkTooLong.into(),
            ChainError::TimeTooEarly => <$errors>::TimeTooEarly.into(),
            ChainError::TimeInFuture => <$errors>::TimeInFuture.into(),
            ChainError::Overflow => <$errors>::Overflow.into(),
            ChainError::AboveTip => <$errors>::AboveTip.into(),
            ChainError::TooOld => <$errors>::TooOld.into(),
            ChainError::NotInBestChain => <$errors>::NotInBestChain.into(),
            ChainError::WrongBranch => <$errors>::WrongBranch.into(),
            unknown => <&'static str>::from(unknown).into(),
        }
    }};
}
