//! Follows Monero's headers from a checkpoint, and tells whether a transaction is in its best chain.
//!
//! Anyone submits hashing blobs. The relay works out each one's difficulty and seed, and holds the seeds that it needs
//! as reserved RandomX keys. Other pallets ask through [`Relay`], which shows neither an amount nor a recipient.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_monero_relay::{Hash, Proof, Relay};
//!
//! /// In another pallet's call, whose weight includes `Monero::confirm_weight(proof)`.
//! fn is_settled<Monero>(txid: Hash, proof: &Proof) -> Result<bool, DispatchError>
//! where
//!     Monero: Relay<Proof = Proof, Transaction = Hash>,
//! {
//!     let confirmed = Monero::confirm_transaction(proof)?;
//!     Ok(confirmed.what == txid && confirmed.confirmations >= 30)
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod api;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod errors;
mod headers;
#[cfg(test)]
mod tests;
pub mod weights;

pub use api::*;
pub use assay_header_chain::{Hash, Height, Known, Status};
pub use assay_monero::{Checkpoint, Network, Proof};
pub use assay_pallet_relay::{Confirmed, Relay};
use frame_support::{BoundedVec, traits::ConstU32};
pub use headers::Record;
pub use pallet::*;
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

/// A hashing blob. A valid one has under 100 bytes.
pub type HeaderBytes = BoundedVec<u8, ConstU32<128>>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::boxed::Box;
    use assay_header_chain::Page;
    use assay_monero::Detail;
    use assay_pallet_common::{fits_extrinsic, list_len};
    use assay_pallet_relay::{ForkList, Usage};
    use frame_support::{pallet_prelude::*, traits::Time};
    use frame_system::pallet_prelude::*;
    use pallet_randomx::{ReserveKeys, VerifyRandomX};

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// Checks the hashes, and holds the seeds.
        type RandomX: VerifyRandomX + ReserveKeys;

        /// The time, in milliseconds since 1970, as `pallet_timestamp` gives it.
        type Clock: Time<Moment = u64>;

        /// Who may set the checkpoint, and schedule eras.
        type AdminOrigin: EnsureOrigin<Self::RuntimeOrigin>;

        /// The headers of the best chain that are kept. A change takes effect with the next checkpoint.
        #[pallet::constant]
        type KeptHeaders: Get<u32>;

        /// The most headers that a fork may replace. The network's seed lag bounds it too.
        #[pallet::constant]
        type MaxForkDepth: Get<u32>;

        /// The most headers that are kept off the best chain.
        #[pallet::constant]
        type MaxForkHeaders: Get<u32>;

        /// The most headers in one call.
        #[pallet::constant]
        type MaxBatchHeaders: Get<u32>;

        /// The most headers that are free in one block.
        #[pallet::constant]
        type FreeHeaders: Get<u32>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    /// The network that is followed, and where its chain stands.
    #[pallet::storage]
    pub type Followed<T> = StorageValue<_, Record>;

    /// The best chain's headers, in a ring of pages.
    #[pallet::storage]
    pub type Pages<T> = StorageMap<_, Twox64Concat, u32, Page<Detail>>;

    /// The headers off the best chain.
    #[pallet::storage]
    pub type Forks<T: Config> = StorageValue<_, ForkList<Detail, T::MaxForkHeaders>, ValueQuery>;

    /// The last block that had free headers, and how many.
    #[pallet::storage]
    pub type FreeTaken<T: Config> = StorageValue<_, (BlockNumberFor<T>, u32), ValueQuery>;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// The relay has a new checkpoint, and has forgotten all that came before.
        #[codec(index = 0)]
        Started {
            /// The checkpoint's height.
            height: Height,
            /// Its hash.
            hash: Hash,
        },
        /// Other rules apply from a later height on.
        #[codec(index = 1)]
        EraScheduled {
            /// That height.
            height: Height,
        },
        /// A batch of headers is valid.
        #[codec(index = 2)]
        HeadersAccepted {
            /// How many of them were new.
            new: u32,
            /// How many others have left the best chain.
            replaced: u32,
            /// The tip's height.
            height: Height,
            /// The tip's hash.
            hash: Hash,
        },
        /// A transaction is in the best chain.
        #[codec(index = 3)]
        TransactionConfirmed {
            /// The sender, who need have nothing to do with it.
            who: T::AccountId,
            /// Its id.
            txid: Hash,
            /// Its block's height.
            height: Height,
            /// 1 in the tip, and one more for each block above it.
            confirmations: u32,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// The relay has no checkpoint yet.
        #[codec(index = 0)]
        NotStarted,
        /// The transaction has fewer confirmations than were asked for.
        #[codec(index = 1)]
        TooFewConfirmations,
        /// The network's parameters are out of range, or its eras out of order.
        #[codec(index = 2)]
        InvalidNetwork,
        /// The checkpoint does not fit its height.
        #[codec(index = 3)]
        InvalidCheckpoint,
        /// The rules need more headers before the checkpoint.
        #[codec(index = 4)]
        TooLittleHistory,
        /// A new era must start above the tip.
        #[codec(index = 5)]
        EraTooEarly,
        /// The network has no room for another era.
        #[codec(index = 6)]
        TooManyEras,
        /// The batch is empty.
        #[codec(index = 7)]
        EmptyBatch,
        /// Each header must follow the one before it.
        #[codec(index = 8)]
        NotConsecutive,
        /// The first header follows none of the relay's recent headers.
        #[codec(index = 9)]
        UnknownParent,
        /// The fork would replace a final block.
        #[codec(index = 10)]
        ForkTooDeep,
        /// The fork has less work than the best chain, and is too long to keep.
        #[codec(index = 11)]
        ForkTooLong,
        /// The header's time is too early for the median of those before it.
        #[codec(index = 12)]
        TimeTooEarly,
        /// The header's time is over two hours ahead of the chain's clock.
        #[codec(index = 13)]
        TimeInFuture,
        /// The height or the work is too large.
        #[codec(index = 14)]
        Overflow,
        /// The relay has not reached that block.
        #[codec(index = 15)]
        AboveTip,
        /// The block is before the checkpoint, or has been pruned.
        #[codec(index = 16)]
        TooOld,
        /// The block is not in the best chain.
        #[codec(index = 17)]
        NotInBestChain,
        /// The proof does not lead from the transaction to its block.
        #[codec(index = 18)]
        WrongBranch,
        /// The header's version is not that of its height.
        #[codec(index = 19)]
        WrongVersion,
        /// The header's seed is not final yet. End the batch before it.
        #[codec(index = 20)]
        SeedNotFinal,
        /// Only Monero major versions 12 to 16 are known to use RandomX v1.
        #[codec(index = 21)]
        UnsupportedMoneroVersion,
        /// The bytes are not a hashing blob in its one valid encoding.
        #[codec(index = 22)]
        MalformedHeader,
        /// A transaction in the tip has 1 confirmation, so ask for at least that.
        #[codec(index = 23)]
        ZeroConfirmations,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn integrity_test() {
            let headers = T::MaxBatchHeaders::get();
            let weight = Self::batch_weight(headers as usize);
            let fits = fits_extrinsic::<T>(weight, list_len::<HeaderBytes>(headers));
            assert!(fits, "MaxBatchHeaders does not fit an extrinsic");
            assert!(T::MaxForkHeaders::get() >= T::MaxForkDepth::get(), "no deep fork could win");
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_state()
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Follows a network from `checkpoint`, in the place of whatever was followed before.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::start())]
        pub fn start(origin: OriginFor<T>, checkpoint: Checkpoint) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::do_start(checkpoint)
        }

        /// Asks for the major `version` from `height` on, which is above the tip. Any later eras are dropped, as are all forks.
        #[pallet::call_index(1)]
        #[pallet::weight(T::WeightInfo::schedule_era())]
        pub fn schedule_era(origin: OriginFor<T>, height: Height, version: u8) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::do_schedule_era(height, version)
        }

        /// Adds consecutive hashing blobs, all of them or none. Those that the relay has are skipped.
        ///
        /// A short batch of new headers on the tip is free, except on a test network.
        #[pallet::call_index(2)]
        #[pallet::weight(Pallet::<T>::batch_weight(headers.len()))]
        pub fn submit(
            origin: OriginFor<T>,
            headers: BoundedVec<HeaderBytes, T::MaxBatchHeaders>,
        ) -> DispatchResultWithPostInfo {
            ensure_signed(origin)?;
            let mut usage = Usage::new(headers.len());
            let result = Self::do_submit(&headers, &mut usage, T::RandomX::verify_proofs);
            usage.charge::<T::WeightInfo>(result)
        }

        /// Checks that a transaction is in the best chain, with at least so many `confirmations`.
        #[pallet::call_index(3)]
        #[pallet::weight(Pallet::<T>::confirm_weight(proof))]
        pub fn confirm(
            origin: OriginFor<T>,
            proof: Box<Proof>,
            confirmations: u32,
        ) -> DispatchResult {
            let who = ensure_signed(origin)?;
            ensure!(confirmations > 0, Error::<T>::ZeroConfirmations);
            let confirmed = Self::confirm_transaction(&proof)?;
            ensure!(confirmed.confirmations >= confirmations, Error::<T>::TooFewConfirmations);
            Self::deposit_event(Event::TransactionConfirmed {
                who,
                txid: confirmed.what,
                height: confirmed.height,
                confirmations: confirmed.confirmations,
            });
            Ok(())
        }
    }
}
