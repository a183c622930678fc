//! Verifies RandomX proofs and Monero headers, under a few active keys.
//!
//! Every key costs each node a 256 MiB cache, which takes half a second to build. So the chain holds
//! at most four, rejects a proof under any other before hashing, and takes at most one new key a
//! block, usable from the next. The node learns them through [`RandomXApi`] and builds their caches in
//! the background.
//!
//! A batch of proofs is hashed on several threads, and costs less. Under the one resident key it costs
//! less again, since validators hold that key's dataset.
//!
//! Other pallets use [`VerifyRandomX`] and [`ManageKeys`]. A Monero relay has two more slots, through
//! [`ReserveKeys`], whose keys come once in a seed's epoch.
//!
//! ```
//! use frame_support::pallet_prelude::*;
//! use pallet_randomx::{Difficulty, Seed, VerifyRandomX};
//!
//! /// In another pallet's call, whose weight includes `RandomX::monero_header_weight()`.
//! fn block_id<RandomX: VerifyRandomX>(
//!     seed: &Seed,
//!     hashing_blob: &[u8],
//!     difficulty: Difficulty,
//! ) -> Result<[u8; 32], DispatchError> {
//!     let header = RandomX::verify_monero(seed, hashing_blob, difficulty)?;
//!     Ok(header.id())
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod batch;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod checks;
mod keys;
mod reserved;
mod resident;
#[cfg(test)]
mod tests;
pub mod weights;

use alloc::vec::Vec;
pub use assay_monero::{SeedHash as Seed, VerifiedHeader};
pub use assay_randomx::{Hash, Hasher, Input, Key, MAX_BATCH_LEN, Proof, Version};
use assay_randomx::{MAX_ACTIVE_KEYS, MAX_INPUT_LEN, MAX_KEY_LEN, MAX_RESERVED_KEYS};
pub use assay_work::Difficulty;
pub use batch::{Claim, Claims};
pub use checks::VerifyRandomX;
use frame_support::{BoundedVec, traits::ConstU32};
pub use keys::{ActiveKey, ManageKeys};
pub use pallet::*;
pub use reserved::ReserveKeys;
pub use resident::ResidentKey;
pub use weights::{SubstrateWeight, WeightInfo, Weightless};

/// A RandomX key.
pub type KeyBytes = BoundedVec<u8, ConstU32<{ MAX_KEY_LEN as u32 }>>;
/// A RandomX input, such as a Monero hashing blob.
pub type InputBytes = BoundedVec<u8, ConstU32<{ MAX_INPUT_LEN as u32 }>>;

sp_api::decl_runtime_apis! {
    /// Tells the node which caches and which dataset to keep.
    pub trait RandomXApi {
        /// The keys that proofs in the next block may use: the reserved ones, and then the others, oldest first.
        fn active_keys() -> Vec<Vec<u8>>;

        /// The key whose dataset a validator is to hold, from the start of its notice period.
        #[api_version(2)]
        fn resident_key() -> Option<Vec<u8>>;
    }
}

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use assay_pallet_support::metered;
    use assay_work::Work;
    use frame_support::{dispatch::WithPostDispatchInfo, pallet_prelude::*};
    use frame_system::pallet_prelude::*;

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    /// Defaults for `derive_impl`.
    pub mod config_preludes {
        use super::*;
        use frame_support::derive_impl;

        /// For tests: nothing has weight.
        pub struct TestDefaultConfig;

        #[derive_impl(frame_system::config_preludes::TestDefaultConfig, no_aggregated_types)]
        impl frame_system::DefaultConfig for TestDefaultConfig {}

        #[frame_support::register_default_impl(TestDefaultConfig)]
        impl DefaultConfig for TestDefaultConfig {
            type KeyOrigin = frame_system::EnsureRoot<Self::AccountId>;
            type WeightInfo = Weightless;
        }
    }

    #[pallet::config(with_default)]
    pub trait Config: frame_system::Config {
        /// Where hashes come from: `assay_host::Native`, outside tests.
        #[pallet::no_default]
        type Hasher: Hasher;

        /// Who may add, retire and remove keys, choose the resident one, and enable v2.
        #[pallet::no_default_bounds]
        type KeyOrigin: EnsureOrigin<Self::RuntimeOrigin>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;

        /// The blocks that validators have to build a dataset, before its key counts as resident.
        #[pallet::no_default]
        const RESIDENT_NOTICE: u32 = 50;

        /// How many times its weight a resident batch may take a node without the dataset. Keep it within
        /// the length of a slot, over the time that a block has for normal calls.
        #[pallet::no_default]
        const MAX_SLOWDOWN_WITHOUT_DATASET: u64 = 4;
    }

    /// The active keys, oldest first.
    #[pallet::storage]
    pub type Keys<T: Config> = StorageValue<_, keys::ActiveKeys<T>, ValueQuery>;

    /// The last block in which a key was added, even one that is gone again.
    #[pallet::storage]
    pub type LastAddition<T: Config> = StorageValue<_, BlockNumberFor<T>>;

    /// The active keys that take no new users. Each goes when its last user does.
    #[pallet::storage]
    pub type Retired<T: Config> =
        StorageValue<_, BoundedVec<KeyBytes, ConstU32<{ MAX_ACTIVE_KEYS as u32 }>>, ValueQuery>;

    /// The keys that a Monero relay holds. Proofs may use them, but nothing else can retain or remove them.
    #[pallet::storage]
    pub type Reserved<T: Config> = StorageValue<
        _,
        BoundedVec<ActiveKey<BlockNumberFor<T>>, ConstU32<{ MAX_RESERVED_KEYS as u32 }>>,
        ValueQuery,
    >;

    /// The active key that is resident, or will be once its notice period is over.
    #[pallet::storage]
    pub type Resident<T: Config> = StorageValue<_, ResidentKey<BlockNumberFor<T>>>;

    /// Whether proofs may use RandomX v2.
    #[pallet::storage]
    pub type V2Enabled<T: Config> = StorageValue<_, bool, ValueQuery>;

    /// The keys of a new chain.
    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        /// Active keys, which are usable from block 1.
        pub keys: Vec<sp_core::Bytes>,
        /// Holds nothing.
        #[serde(skip)]
        pub runtime: PhantomData<T>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            for key in &self.keys {
                let key = Key::new(key).expect("a RandomX key has the wrong length");
                Pallet::<T>::activate_at_genesis(key).expect("a RandomX key cannot be added");
            }
        }
    }

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// An input's hash meets the difficulty that was claimed.
        #[codec(index = 0)]
        HashVerified {
            /// The sender, who need not be the finder.
            who: T::AccountId,
            /// The RandomX hash.
            hash: Hash,
            /// The difficulty.
            work: Work,
            /// The key.
            key: KeyBytes,
            /// The algorithm.
            version: Version,
        },
        /// A Monero header meets the difficulty that was claimed, under the seed that was claimed. It
        /// need not be on Monero's main chain.
        #[codec(index = 1)]
        MoneroHeaderVerified {
            /// The sender, who need not be the miner.
            who: T::AccountId,
            /// The block's id.
            id: [u8; 32],
            /// The RandomX hash.
            pow_hash: Hash,
            /// The difficulty.
            work: Work,
            /// The seed.
            seed: Seed,
        },
        /// A key is usable from the next block.
        #[codec(index = 2)]
        KeyAdded {
            /// The key.
            key: KeyBytes,
        },
        /// A key is no longer usable.
        #[codec(index = 3)]
        KeyRemoved {
            /// The key.
            key: KeyBytes,
        },
        /// A key takes no new users, and goes when its last one does.
        #[codec(index = 4)]
        KeyRetired {
            /// The key.
            key: KeyBytes,
        },
        /// Validators are to build a key's dataset, since batches under it will cost less.
        #[codec(index = 5)]
        ResidentKeySet {
            /// The key.
            key: KeyBytes,
            /// The first block with the lower price.
            from: BlockNumberFor<T>,
        },
        /// A key is no longer resident, and batches under it cost what others do.
        #[codec(index = 6)]
        ResidentKeyCleared {
            /// The key.
            key: KeyBytes,
        },
        /// Proofs may use a version of RandomX from now on.
        #[codec(index = 7)]
        VersionEnabled {
            /// The version.
            version: Version,
        },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// The key is not active on this chain.
        #[codec(index = 0)]
        UnknownKey,
        /// The key was added in this block, and is usable from the next.
        #[codec(index = 1)]
        KeyNotYetUsable,
        /// The key is active already.
        #[codec(index = 2)]
        KeyAlreadyActive,
        /// Four keys are active already.
        #[codec(index = 3)]
        TooManyKeys,
        /// A key has been added in this block already.
        #[codec(index = 4)]
        OneKeyPerBlock,
        /// Another pallet is using the key.
        #[codec(index = 5)]
        KeyInUse,
        /// A RandomX key is 1 to 60 bytes long.
        #[codec(index = 6)]
        InvalidKeyLength,
        /// A RandomX input is 1 to 1,024 bytes long.
        #[codec(index = 7)]
        InvalidInputLength,
        /// The difficulty must be at least 1.
        #[codec(index = 8)]
        ZeroDifficulty,
        /// The hash does not meet the difficulty.
        #[codec(index = 9)]
        InsufficientWork,
        /// The Monero data ends too soon.
        #[codec(index = 10)]
        Truncated,
        /// Bytes follow the end of the Monero data.
        #[codec(index = 11)]
        TrailingBytes,
        /// A Monero varint is padded or too large.
        #[codec(index = 12)]
        InvalidVarint,
        /// Only Monero major versions 12 to 16 are known to use RandomX v1.
        #[codec(index = 13)]
        UnsupportedMoneroVersion,
        /// The Monero block has no valid coinbase transaction.
        #[codec(index = 14)]
        InvalidCoinbase,
        /// The key is retired, and takes no new users.
        #[codec(index = 15)]
        KeyRetired,
        /// This chain has not enabled that version of RandomX.
        #[codec(index = 16)]
        VersionNotEnabled,
        /// A batch needs at least one proof.
        #[codec(index = 17)]
        EmptyBatch,
        /// The key is resident already, or in its notice period.
        #[codec(index = 18)]
        KeyAlreadyResident,
        /// No key is resident, or in its notice period.
        #[codec(index = 19)]
        NoResidentKey,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn integrity_test() {
            let heaviest = Self::proof_weight().max(Self::monero_header_weight());
            let fits = assay_pallet_support::fits_extrinsic::<T>(heaviest, 0);
            assert!(fits, "a RandomX proof does not fit an extrinsic");
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_state()
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Verifies that the hash of `input` under an active `key` meets `difficulty`.
        ///
        /// A rejection that needs no hash does not pay for one.
        #[pallet::call_index(0)]
        #[pallet::weight(Pallet::<T>::verify_weight(*version))]
        pub fn verify(
            origin: OriginFor<T>,
            version: Version,
            key: KeyBytes,
            input: InputBytes,
            difficulty: u128,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let proof = Self::admit(version, &key, &input, difficulty)
                .map_err(|error| error.with_weight(T::WeightInfo::verify_hash()))?;
            let hash = proof.verify::<T::Hasher>().map_err(Error::<T>::from)?;
            Self::announce_hash(who, &proof, hash);
            Ok(().into())
        }

        /// Verifies that a Monero hashing blob meets `difficulty` under `seed`, an active key.
        ///
        /// A rejection that needs no hash does not pay for one.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::monero_header_weight())]
        pub fn verify_monero_header(
            origin: OriginFor<T>,
            seed: Seed,
            hashing_blob: InputBytes,
            difficulty: u128,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            let (blob, difficulty) = Self::admit_header(&seed, &hashing_blob, difficulty)
                .map_err(|error| error.with_weight(T::WeightInfo::verify_monero_header()))?;
            let header = blob.verify::<T::Hasher>(&seed, difficulty).map_err(Error::<T>::from)?;
            Self::announce_header(who, &header);
            Ok(().into())
        }

        /// Makes `key` usable from the next block. This only writes storage.
        #[pallet::call_index(2)]
        #[pallet::weight(T::WeightInfo::add_key())]
        pub fn add_key(origin: OriginFor<T>, key: KeyBytes) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            Self::activate(Key::new(&key).map_err(Error::<T>::from)?)
        }

        /// Removes `key`, unless another pallet is using it.
        #[pallet::call_index(3)]
        #[pallet::weight(T::WeightInfo::remove_key())]
        pub fn remove_key(origin: OriginFor<T>, key: KeyBytes) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            Self::deactivate(Key::new(&key).map_err(Error::<T>::from)?)
        }

        /// Removes `key` once no other pallet is using it, which may be at once. Until then it still
        /// verifies proofs, but takes no new users, such as jobs.
        #[pallet::call_index(4)]
        #[pallet::weight(T::WeightInfo::retire_key().max(T::WeightInfo::remove_key()))]
        pub fn retire_key(origin: OriginFor<T>, key: KeyBytes) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            Self::retire(Key::new(&key).map_err(Error::<T>::from)?)
        }

        /// Verifies up to 32 proofs under one active `key`, all of them or none.
        ///
        /// Every proof is hashed and paid for, even if one is bad. Under the resident key, most of the
        /// fee is refunded. A rejection that needs no hash does not pay for any.
        #[pallet::call_index(5)]
        #[pallet::weight(Pallet::<T>::light_batch_weight(*version, claims.len() as u32))]
        pub fn verify_batch(
            origin: OriginFor<T>,
            version: Version,
            key: KeyBytes,
            claims: Claims,
        ) -> DispatchResultWithPostInfo {
            let who = ensure_signed(origin)?;
            metered(T::WeightInfo::verify_batch(claims.len() as u32), |used| {
                let proofs = Self::proofs_of(version, &key, &claims)?;
                let hashes = Self::check_batch(&proofs, used)?;
                Self::announce_batch(who, &proofs, hashes);
                Ok(())
            })
        }

        /// Makes the active `key` resident after a notice period, in which validators build its dataset
        /// of 2 GiB. Any other key stops being resident at once.
        #[pallet::call_index(6)]
        #[pallet::weight(T::WeightInfo::set_resident_key())]
        pub fn set_resident_key(origin: OriginFor<T>, key: KeyBytes) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            Self::do_set_resident_key(key)
        }

        /// Makes the resident key an ordinary active one, at once.
        #[pallet::call_index(7)]
        #[pallet::weight(T::WeightInfo::clear_resident_key())]
        pub fn clear_resident_key(origin: OriginFor<T>) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            let resident = Resident::<T>::get().ok_or(Error::<T>::NoResidentKey)?;
            Self::end_residence(resident);
            Ok(())
        }

        /// Lets proofs and jobs use RandomX v2. This cannot be undone, since jobs rely on it.
        ///
        /// From then on, only nodes on x86-64 with AES-NI can keep up with full blocks.
        #[pallet::call_index(8)]
        #[pallet::weight(T::WeightInfo::enable_v2())]
        pub fn enable_v2(origin: OriginFor<T>) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            V2Enabled::<T>::put(true);
            Self::deposit_event(Event::VersionEnabled { version: Version::V2 });
            Ok(())
        }
    }
}
