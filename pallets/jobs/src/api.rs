//! What clients can ask at any block that the node keeps.

use crate::{Config, Job, JobId, JobOf, Jobs, Pallet, Worker, Workers};
use alloc::vec::Vec;
use codec::Codec;

sp_api::decl_runtime_apis! {
    /// Jobs and their workers. Proofs come from the trie's own API.
    #[api_version(2)]
    pub trait JobsApi<AccountId, Balance, BlockNumber>
    where AccountId: Codec, Balance: Codec, BlockNumber: Codec
    {
        /// A job that has not been cleared.
        fn job(id: JobId) -> Option<Job<AccountId, Balance, BlockNumber>>;

        /// An account's part in a job, once it has been paid for a share.
        fn worker(id: JobId, account: AccountId) -> Option<Worker>;

        /// All of a job's workers, in no order.
        fn workers(id: JobId) -> Vec<(AccountId, Worker)>;

        /// The deposit that a new job with so many places would hold.
        fn deposit(max_workers: u32) -> Balance;
    }
}

impl<T: Config> Pallet<T> {
    /// A job that has not been cleared.
    pub fn job(id: JobId) -> Option<JobOf<T>> {
        Jobs::<T>::get(id)
    }

    /// An account's part in a job.
    pub fn worker(id: JobId, account: &T::AccountId) -> Option<Worker> {
        Workers::<T>::get(id, account)
    }

    /// All of a job's workers. This is not metered.
    pub fn workers(id: JobId) -> Vec<(T::AccountId, Worker)> {
        Workers::<T>::iter_prefix(id).collect()
    }
}
