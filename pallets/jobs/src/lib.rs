//! Pays miners for shares of Equihash or RandomX work, and records that work in a sum trie.
//!
//! Anyone opens a job, whose budget is held. Each share pays the reward at once, and adds the job's
//! difficulty to its worker's leaf. The trie belongs to this pallet, so its root states the job's total
//! work, and every worker can prove their part to an outsider.
//!
//! The pallet reaches the verifiers and the trie through their traits alone. Its weights are theirs plus
//! its own, and what a call does not use is refunded.
//!
//! ```
//! use pallet_jobs::{Config, JobId, Pallet};
//!
//! /// The work that `worker` has been paid for in a job.
//! fn work_of<T: Config>(id: JobId, worker: &T::AccountId) -> Option<u64> {
//!     let job = Pallet::<T>::job(id)?;
//!     let part = Pallet::<T>::worker(id, worker)?;
//!     Some(job.terms.work_of(part.shares))
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod api;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod funds;
#[cfg(any(feature = "try-runtime", test))]
mod invariants;
mod lifecycle;
mod metering;
mod shares;
#[cfg(test)]
mod tests;
pub mod weights;

pub use api::*;
pub use assay_job::{Challenge, Job, JobId, RandomXShare, Scheme, Share, Status, Terms, Worker};
use frame_support::traits::fungible::Inspect;
use frame_system::pallet_prelude::BlockNumberFor;
pub use pallet::*;
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

/// The balance type of a runtime's rewards and deposits.
pub type BalanceOf<T> =
    <<T as Config>::Currency as Inspect<<T as frame_system::Config>::AccountId>>::Balance;

/// A job in a runtime's types.
pub type JobOf<T> = Job<<T as frame_system::Config>::AccountId, BalanceOf<T>, BlockNumberFor<T>>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use crate::shares::Batch;
    use assay_pallet_support::metered;
    use frame_support::{
        PalletId,
        pallet_prelude::*,
        traits::fungible::{Mutate, MutateHold},
    };
    use frame_system::pallet_prelude::*;
    use pallet_equihash::{Params, VerifyEquihash};
    use pallet_randomx::{ManageKeys, VerifyRandomX};
    use pallet_sum_trie::{KeepTries, Root, TrieId};

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    /// Defaults for `derive_impl`.
    pub mod config_preludes {
        use super::*;
        use frame_support::{derive_impl, parameter_types, traits::ConstUint};

        parameter_types! {
            /// The pallet's id in tests.
            pub const TestId: PalletId = PalletId(*b"testjobs");
        }

        /// For tests: nothing has weight.
        pub struct TestDefaultConfig;

        #[derive_impl(frame_system::config_preludes::TestDefaultConfig, no_aggregated_types)]
        impl frame_system::DefaultConfig for TestDefaultConfig {}

        #[frame_support::register_default_impl(TestDefaultConfig)]
        impl DefaultConfig for TestDefaultConfig {
            #[inject_runtime_type]
            type RuntimeHoldReason = ();
            type PalletId = TestId;
            type JobDeposit = ConstUint<500>;
            type WorkerDeposit = ConstUint<50>;
            type MaxWorkers = ConstU32<100>;
            type MaxDuration = ConstUint<100>;
            type Retention = ConstUint<10>;
            type MaxEquihashShares = ConstU32<8>;
            type MaxRandomXShares = ConstU32<8>;
            type MaxClearItems = ConstU32<4>;
            type WeightInfo = Weightless;
        }
    }

    #[pallet::config(with_default)]
    pub trait Config: frame_system::Config {
        /// The runtime's reasons for holding funds.
        #[pallet::no_default_bounds]
        type RuntimeHoldReason: From<HoldReason>;

        /// What rewards are paid and deposits are held in.
        #[pallet::no_default]
        type Currency: Mutate<Self::AccountId>
            + MutateHold<Self::AccountId, Reason = Self::RuntimeHoldReason>;

        /// Checks Equihash shares.
        #[pallet::no_default]
        type Equihash: VerifyEquihash;

        /// Checks RandomX shares, and keeps their keys active.
        #[pallet::no_default]
        type RandomX: VerifyRandomX + ManageKeys;

        /// Keeps the jobs' tries.
        #[pallet::no_default]
        type Tries: KeepTries<Self::AccountId, Balance = BalanceOf<Self>>;

        /// Names the account that owns the tries, and each job's escrow account.
        #[pallet::constant]
        type PalletId: Get<PalletId>;

        /// The deposit for a job's record. Its trie has a deposit too.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type JobDeposit: Get<BalanceOf<Self>>;

        /// The deposit for each worker's place.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type WorkerDeposit: Get<BalanceOf<Self>>;

        /// The most workers that a job may allow.
        #[pallet::constant]
        type MaxWorkers: Get<u32>;

        /// The most blocks that a job may last.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type MaxDuration: Get<BlockNumberFor<Self>>;

        /// The blocks for which a closed job's trie is sure to give proofs.
        #[pallet::constant]
        #[pallet::no_default_bounds]
        type Retention: Get<BlockNumberFor<Self>>;

        /// The most Equihash shares in a batch.
        #[pallet::constant]
        type MaxEquihashShares: Get<u32>;

        /// The most RandomX shares in a batch.
        #[pallet::constant]
        type MaxRandomXShares: Get<u32>;

        /// The most workers, and the most pages, that one `clear` deletes.
        #[pallet::constant]
        type MaxClearItems: Get<u32>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    #[pallet::extra_constants]
    impl<T: Config> Pallet<T> {
        /// The version of a share's bytes. A miner compares it with its own before it starts.
        #[pallet::constant_name(ShareLayout)]
        fn share_layout() -> u32 {
            assay_job::SHARE_LAYOUT
        }
    }

    /// Why this pallet holds funds.
    #[pallet::composite_enum]
    pub enum HoldReason {
        /// They are in a job's escrow account, and pay for shares that are yet to come.
        #[codec(index = 0)]
        Budget,
        /// They pay for the storage of a job, its workers and its trie.
        #[codec(index = 1)]
        Storage,
    }

    /// The id of the next job.
    #[pallet::storage]
    pub type NextId<T> = StorageValue<_, JobId, ValueQuery>;

    /// Each job.
    #[pallet::storage]
    pub type Jobs<T: Config> = StorageMap<_, Twox64Concat, JobId, JobOf<T>>;

    /// Each job's workers.
    #[pallet::storage]
    pub type Workers<T: Config> =
        StorageDoubleMap<_, Twox64Concat, JobId, Blake2_128Concat, T::AccountId, Worker>;

    /// Each job's workers in the order of their coming, counted from 0. Clearing follows this: iterating
    /// over keys would also pass over those deleted earlier in the block, at a cost that nothing bounds.
    #[pallet::storage]
    pub type Roster<T: Config> =
        StorageDoubleMap<_, Twox64Concat, JobId, Twox64Concat, u32, T::AccountId>;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// A job takes shares.
        #[codec(index = 0)]
        Created {
            /// The job.
            id: JobId,
            /// Its trie.
            trie: TrieId,
            /// The account that funds it.
            creator: T::AccountId,
            /// What it offers.
            terms: Terms<BalanceOf<T>>,
            /// The last block that takes shares.
            deadline: BlockNumberFor<T>,
            /// What is held for its storage.
            deposit: BalanceOf<T>,
        },
        /// The first shares of a batch, or all of them, were credited.
        #[codec(index = 1)]
        SharesAccepted {
            /// The job.
            id: JobId,
            /// The sender.
            worker: T::AccountId,
            /// How many.
            shares: u32,
            /// What they added to the worker's leaf.
            work: u64,
            /// Their reward.
            paid: BalanceOf<T>,
        },
        /// A job's trie is sealed.
        #[codec(index = 2)]
        Closed {
            /// The job.
            id: JobId,
            /// The last root, whose sum is the job's total work.
            root: Root,
            /// The part of the budget that went back to the creator.
            returned: BalanceOf<T>,
        },
        /// A job, its workers and its trie are gone.
        #[codec(index = 3)]
        Cleared {
            /// The job.
            id: JobId,
            /// The deposit that went back to the creator.
            refunded: BalanceOf<T>,
        },
        /// A job takes more workers.
        #[codec(index = 4)]
        PlacesAdded {
            /// The job.
            id: JobId,
            /// The most accounts that may now take part.
            max_workers: u32,
            /// What is now held for its storage, in all.
            deposit: BalanceOf<T>,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// No job has this id.
        #[codec(index = 0)]
        UnknownJob,
        /// The difficulty must be at least 1.
        #[codec(index = 1)]
        ZeroDifficulty,
        /// The reward must be at least 1.
        #[codec(index = 2)]
        ZeroReward,
        /// The budget does not pay for one share.
        #[codec(index = 3)]
        BudgetBelowReward,
        /// The work that the budget pays for could pass 2^64 - 1.
        #[codec(index = 4)]
        TooMuchWork,
        /// A job has from 1 worker to this chain's `MaxWorkers`.
        #[codec(index = 5)]
        InvalidMaxWorkers,
        /// A job lasts from 1 block to this chain's `MaxDuration`.
        #[codec(index = 6)]
        InvalidDuration,
        /// The creator cannot spare the budget and the deposit.
        #[codec(index = 7)]
        InsufficientFunds,
        /// The job is closed.
        #[codec(index = 8)]
        JobClosed,
        /// The job's deadline has passed.
        #[codec(index = 9)]
        DeadlinePassed,
        /// The job's budget pays for no more shares.
        #[codec(index = 10)]
        BudgetSpent,
        /// Every worker's place in the job is taken.
        #[codec(index = 11)]
        JobFull,
        /// The job is for another scheme, or for other parameters.
        #[codec(index = 12)]
        WrongScheme,
        /// A batch needs at least one share.
        #[codec(index = 13)]
        NoShares,
        /// Each nonce must be higher than the worker's last.
        #[codec(index = 14)]
        StaleNonce,
        /// The worker has no account, and the batch's reward is too small to open one.
        #[codec(index = 15)]
        RewardBelowMinimum,
        /// A share does not meet the difficulty.
        #[codec(index = 16)]
        InsufficientWork,
        /// The job takes shares until its deadline, or until its budget is spent.
        #[codec(index = 17)]
        JobStillOpen,
        /// Only a job's creator may clear it, or add places to it.
        #[codec(index = 18)]
        NotCreator,
        /// The job must be closed, and kept for this chain's `Retention`, before it is cleared.
        #[codec(index = 19)]
        StillRetained,
        /// A RandomX key is 1 to 60 bytes long.
        #[codec(index = 20)]
        InvalidKeyLength,
        /// A share's solution has the wrong length for its parameters.
        #[codec(index = 21)]
        WrongSolutionLength,
        /// A share's solution is not the RandomX hash of its input.
        #[codec(index = 22)]
        WrongHash,
        /// At least one place must be added.
        #[codec(index = 23)]
        NoPlaces,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn integrity_test() {
            Self::check_limits();
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_state()
        }
    }

    #[pallet::view_functions]
    impl<T: Config> Pallet<T> {
        /// A job that has not been cleared.
        pub fn view_job(id: JobId) -> Option<JobOf<T>> {
            Self::job(id)
        }

        /// An account's part in a job, once it has been paid for a share.
        pub fn view_worker(id: JobId, account: T::AccountId) -> Option<Worker> {
            Self::worker(id, &account)
        }

        /// All of a job's workers, in no order.
        pub fn view_workers(id: JobId) -> alloc::vec::Vec<(T::AccountId, Worker)> {
            Self::workers(id)
        }

        /// The deposit that a new job with so many places would hold.
        pub fn view_deposit(max_workers: u32) -> BalanceOf<T> {
            Self::deposit_for(max_workers)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Opens a job that takes shares in this block and the next `blocks`.
        ///
        /// The budget and the minimum balance go to the job's escrow account until it closes. A deposit for
        /// the storage of as many workers as the terms allow is held until it is cleared.
        #[pallet::call_index(0)]
        #[pallet::weight(Pallet::<T>::create_weight())]
        pub fn create(
            origin: OriginFor<T>,
            terms: Terms<BalanceOf<T>>,
            blocks: BlockNumberFor<T>,
        ) -> DispatchResultWithPostInfo {
            let creator = ensure_signed(origin)?;
            metered(T::WeightInfo::create(), |used| Self::do_create(creator, terms, blocks, used))
        }

        /// Submits Equihash shares, and pays the sender for each. Their nonces must rise, and one bad share
        /// rejects them all.
        ///
        /// Shares past the end of the budget are not verified, and earn nothing.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::equihash_weight(*params, shares.len() as u32))]
        pub fn submit_equihash(
            origin: OriginFor<T>,
            id: JobId,
            params: Params,
            shares: BoundedVec<Share, T::MaxEquihashShares>,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let batch = Batch::Equihash(params, &shares);
            metered(Self::equihash_base(shares.len() as u32), |used| {
                Self::do_submit(who, id, batch, used)
            })
        }

        /// Submits RandomX shares, and pays the sender for each. Their nonces must rise, and one bad share
        /// rejects them all.
        ///
        /// Shares past the end of the budget are not verified, and earn nothing. If the job's key is the
        /// resident one, most of the fee is refunded.
        #[pallet::call_index(2)]
        #[pallet::weight(Pallet::<T>::randomx_weight(shares.len() as u32))]
        pub fn submit_randomx(
            origin: OriginFor<T>,
            id: JobId,
            shares: BoundedVec<RandomXShare, T::MaxRandomXShares>,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let batch = Batch::RandomX(&shares);
            metered(Self::randomx_base(shares.len() as u32), |used| {
                Self::do_submit(who, id, batch, used)
            })
        }

        /// Seals the trie of a job that is past its deadline or has spent its budget, and returns what
        /// was not paid to its creator. Anyone may do this.
        ///
        /// Root may close a job at any time, which frees its RandomX key.
        #[pallet::call_index(3)]
        #[pallet::weight(Pallet::<T>::close_weight())]
        pub fn close(origin: OriginFor<T>, id: JobId) -> DispatchResultWithPostInfo {
            let is_root = frame_system::ensure_signed_or_root(origin)?.is_none();
            metered(T::WeightInfo::close(), |used| Self::do_close(id, is_root, used))
        }

        /// Deletes up to `max_items` or `MaxClearItems` workers, and once they are gone as many pages.
        ///
        /// The call that deletes the last page removes the job, and returns its deposit.
        #[pallet::call_index(4)]
        #[pallet::weight(Pallet::<T>::clear_weight(*max_items))]
        pub fn clear(
            origin: OriginFor<T>,
            id: JobId,
            max_items: u32,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let items = max_items.min(T::MaxClearItems::get());
            metered(T::WeightInfo::clear(), |used| Self::do_clear(&who, id, items, used))
        }

        /// Lets `places` more workers into the sender's job, and holds the deposit for them.
        #[pallet::call_index(5)]
        #[pallet::weight(T::WeightInfo::add_places())]
        pub fn add_places(origin: OriginFor<T>, id: JobId, places: u32) -> DispatchResult {
            Self::do_add_places(&ensure_signed(origin)?, id, places)
        }
    }
}
