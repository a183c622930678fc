//! Keeps series of published trie roots, and verifies proofs against them.
//!
//! An account opens a series, and publishes roots to it. Each is kept with its label, its unit, its block and
//! its time, and never changes. The chain checks only who published it: a root's sum is its owner's claim.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_snapshots::{SeriesId, VerifyPublishedProof};
//! use pallet_sum_trie::{Claim, CompactProof, Leaf};
//!
//! /// In another pallet's call, whose weight includes `Snapshots::published_weight(&claim, &proof)`.
//! fn cents_owed<Snapshots: VerifyPublishedProof>(
//!     trusted: SeriesId,
//!     index: u32,
//!     leaf: Leaf<Vec<u8>>,
//!     proof: CompactProof,
//! ) -> Result<u64, DispatchError> {
//!     let weight = leaf.weight;
//!     let unit = Snapshots::verify_published(trusted, index, &Claim::Member { leaf }, proof)?;
//!     ensure!(unit.asset[..] == *b"EUR" && unit.decimals == 2, "the snapshot is not in cents");
//!     Ok(weight)
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
#[cfg(any(feature = "try-runtime", test))]
mod invariants;
mod proofs;
mod publishing;
mod records;
#[cfg(test)]
mod tests;
pub mod weights;

use frame_support::traits::fungible::Inspect;
pub use pallet::*;
pub use proofs::VerifyPublishedProof;
pub use records::{Label, MAX_ASSET_LEN, MAX_LABEL_LEN, SeriesRecord, Snapshot, Unit};
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

/// Names a series. No id is used twice.
pub type SeriesId = u64;

/// The balance type of a runtime's deposits.
pub type BalanceOf<T> =
    <<T as Config>::Currency as Inspect<<T as frame_system::Config>::AccountId>>::Balance;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use frame_support::{
        pallet_prelude::*,
        traits::{Time, fungible::MutateHold},
    };
    use frame_system::pallet_prelude::*;
    use pallet_sum_trie::{Claim, CompactProof, Root, VerifyTrieProof};

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// The runtime's reasons for holding funds.
        type RuntimeHoldReason: From<HoldReason>;

        /// What deposits are held in.
        type Currency: MutateHold<Self::AccountId, Reason = Self::RuntimeHoldReason>;

        /// What checks proofs: the sum trie pallet.
        type Proofs: VerifyTrieProof;

        /// The time, in milliseconds since 1970, such as that of `pallet_timestamp`.
        type Clock: Time<Moment = u64>;

        /// The deposit for a series.
        #[pallet::constant]
        type SeriesDeposit: Get<BalanceOf<Self>>;

        /// The deposit for a snapshot, besides that for its text.
        #[pallet::constant]
        type SnapshotDeposit: Get<BalanceOf<Self>>;

        /// The deposit for each byte of a snapshot's label and asset.
        #[pallet::constant]
        type ByteDeposit: Get<BalanceOf<Self>>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;
    }

    /// Why this pallet holds funds.
    #[pallet::composite_enum]
    pub enum HoldReason {
        /// They pay for the storage of a series and its snapshots.
        #[codec(index = 0)]
        Storage,
    }

    /// The id of the next series.
    #[pallet::storage]
    pub type NextId<T> = StorageValue<_, SeriesId, ValueQuery>;

    /// Each series, without its snapshots.
    #[pallet::storage]
    pub type Series<T: Config> =
        StorageMap<_, Twox64Concat, SeriesId, SeriesRecord<T::AccountId, BalanceOf<T>>>;

    /// The snapshots of each series, by their index.
    #[pallet::storage]
    pub type Snapshots<T: Config> = StorageDoubleMap<
        _,
        Twox64Concat,
        SeriesId,
        Twox64Concat,
        u32,
        Snapshot<BlockNumberFor<T>, BalanceOf<T>>,
    >;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// There is a new series.
        #[codec(index = 0)]
        Opened {
            /// The series.
            series: SeriesId,
            /// The account that may publish to it.
            owner: T::AccountId,
            /// The seconds for which each snapshot must stay.
            retention: u64,
        },
        /// A root was published.
        #[codec(index = 1)]
        Published {
            /// The series.
            series: SeriesId,
            /// The snapshot's index in it.
            index: u32,
            /// The root.
            root: Root,
        },
        /// A snapshot is gone.
        #[codec(index = 2)]
        Pruned {
            /// The series.
            series: SeriesId,
            /// The index that the snapshot had.
            index: u32,
            /// The deposit that came back.
            refunded: BalanceOf<T>,
        },
        /// A series is gone.
        #[codec(index = 3)]
        Closed {
            /// The series.
            series: SeriesId,
            /// The deposit that came back.
            refunded: BalanceOf<T>,
        },
        /// A claim holds under a published root.
        #[codec(index = 4)]
        ProofVerified {
            /// The sender.
            who: T::AccountId,
            /// The series.
            series: SeriesId,
            /// The snapshot's index in it.
            index: u32,
            /// The runtime's hash of the encoded claim.
            claim_hash: T::Hash,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// No series has this id.
        #[codec(index = 0)]
        UnknownSeries,
        /// The series has no such snapshot, or it was pruned.
        #[codec(index = 1)]
        UnknownSnapshot,
        /// Only the owner of a series may publish to it, prune it or close it.
        #[codec(index = 2)]
        NotOwner,
        /// The owner cannot pay the deposit.
        #[codec(index = 3)]
        InsufficientDeposit,
        /// An older snapshot of the series must be pruned first.
        #[codec(index = 4)]
        NotOldest,
        /// The snapshot's retention time has not passed.
        #[codec(index = 5)]
        StillRetained,
        /// The series still has snapshots.
        #[codec(index = 6)]
        NotEmpty,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_state()
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Opens a series, and holds its deposit. Each of its snapshots stays for at least `retention` seconds.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::open())]
        pub fn open(origin: OriginFor<T>, retention: u64) -> DispatchResult {
            Self::do_open(ensure_signed(origin)?, retention)
        }

        /// Adds a root to a series, and holds its deposit. It can never be changed.
        #[pallet::call_index(1)]
        #[pallet::weight(T::WeightInfo::publish())]
        pub fn publish(
            origin: OriginFor<T>,
            series: SeriesId,
            root: Root,
            label: Label,
            unit: Unit,
        ) -> DispatchResult {
            Self::do_publish(&ensure_signed(origin)?, series, root, label, unit)
        }

        /// Deletes the oldest snapshot of a series once its retention time has passed, and returns its deposit.
        #[pallet::call_index(2)]
        #[pallet::weight(T::WeightInfo::prune())]
        pub fn prune(origin: OriginFor<T>, series: SeriesId, index: u32) -> DispatchResult {
            Self::do_prune(&ensure_signed(origin)?, series, index)
        }

        /// Deletes a series that has no snapshots, and returns its deposit.
        #[pallet::call_index(3)]
        #[pallet::weight(T::WeightInfo::close())]
        pub fn close(origin: OriginFor<T>, series: SeriesId) -> DispatchResult {
            Self::do_close(&ensure_signed(origin)?, series)
        }

        /// Verifies that `claim` holds under a published root.
        #[pallet::call_index(4)]
        #[pallet::weight(Pallet::<T>::published_weight(claim, proof))]
        pub fn verify(
            origin: OriginFor<T>,
            series: SeriesId,
            index: u32,
            claim: Claim,
            proof: CompactProof,
        ) -> DispatchResult {
            let who = ensure_signed(origin)?;
            Self::verify_published(series, index, &claim, proof)?;
            let claim_hash = <T::Hashing as sp_runtime::traits::Hash>::hash_of(&claim);
            Self::deposit_event(Event::ProofVerified { who, series, index, claim_hash });
            Ok(())
        }
    }
}
