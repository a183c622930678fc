//! Lets one origin manage the validators of a GRANDPA chain, on top of `pallet-session`.
//!
//! A validator registers its keys with `Session.set_keys`. The calls here edit a [`Plan`], and the next
//! block starts a session with it, so that the calls of one batch make one change. No session ends for
//! any other reason.
//!
//! GRANDPA takes a new set only once the old one has finalised the change. When that cannot happen,
//! `force_change` hands over without it. `Grandpa.note_stalled`, which checks no argument, has no effect.
//!
//! ```
//! use pallet_validator_set::{Call, Config};
//!
//! /// The calls of one batch that replaces a validator.
//! fn replace<T: Config>(old: T::AccountId, new: T::AccountId) -> [Call<T>; 2] {
//!     [Call::add_validator { who: new }, Call::remove_validator { who: old }]
//! }
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod migration;
#[cfg(all(test, feature = "runtime-benchmarks"))]
mod mock;
mod plan;
pub mod weights;

use alloc::vec::Vec;
pub use pallet::*;
pub use plan::{ForcedChange, OnlyWhenPlanned, Plan};
pub use weights::{SessionWeights, SubstrateWeight, WeightInfo, Weightless};

/// Makes session keys for the benchmarks.
#[cfg(feature = "runtime-benchmarks")]
pub trait BenchmarkHelper<Keys> {
    /// New keys, and the proof that the account encoded as `owner` has them.
    fn generate_keys(owner: &[u8]) -> (Keys, Vec<u8>);
}

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;
    use sp_consensus_grandpa::SetId;

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    /// The session pallet needs [`OnlyWhenPlanned`] as its `ShouldEndSession`, and no `SessionManager`.
    #[pallet::config]
    pub trait Config:
        frame_system::Config
        + pallet_session::Config<ValidatorId = <Self as frame_system::Config>::AccountId>
        + pallet_grandpa::Config
    {
        /// Who may change the validators.
        type AdminOrigin: EnsureOrigin<Self::RuntimeOrigin>;

        /// The authorities of a chain that has had no session yet. They become its first validators,
        /// at genesis or in the upgrade that adds this pallet.
        type Founders: Get<Vec<(Self::AccountId, Self::Keys)>>;

        /// The most blocks that a forced change may wait. No other change can be made meanwhile.
        #[pallet::constant]
        type MaxForcedDelay: Get<BlockNumberFor<Self>>;

        /// The results of this pallet's benchmarks.
        type WeightInfo: WeightInfo;

        /// Makes session keys for the benchmarks.
        #[cfg(feature = "runtime-benchmarks")]
        type BenchmarkHelper: BenchmarkHelper<Self::Keys>;
    }

    /// The change that the next session brings, if one is due.
    #[pallet::storage]
    pub type Planned<T: Config> = StorageValue<_, Plan<T>>;

    /// For each set of voters that was not forced, the block that the set before it must finalise.
    #[pallet::storage]
    pub type Handovers<T: Config> = StorageMap<_, Twox64Concat, SetId, BlockNumberFor<T>>;

    /// Nothing: the first validators are the [`Config::Founders`].
    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        #[doc(hidden)]
        #[serde(skip)]
        pub _runtime: PhantomData<T>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            // A specification may have named the validators under `session`.
            if !Pallet::<T>::has_validators() {
                Pallet::<T>::adopt_founders();
            }
        }
    }

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// The next session has these validators, with the keys that they have registered by then.
        #[codec(index = 0)]
        ChangePlanned {
            /// The validators.
            validators: BoundedVec<T::AccountId, T::MaxAuthorities>,
            /// Whether GRANDPA takes them without finalising the change.
            is_forced: bool,
        },
        /// Every validator of the plan has purged its keys, so the old ones stay.
        #[codec(index = 1)]
        ChangeDropped,
    }

    #[pallet::error]
    pub enum Error<T> {
        /// The account is a validator already.
        #[codec(index = 0)]
        AlreadyValidator,
        /// The account is not a validator.
        #[codec(index = 1)]
        NotValidator,
        /// The account must first register its keys with `Session.set_keys`.
        #[codec(index = 2)]
        NoKeys,
        /// The chain has as many validators as its `MaxAuthorities` allows.
        #[codec(index = 3)]
        TooManyValidators,
        /// The last validator cannot be removed; add another first.
        #[codec(index = 4)]
        LastValidator,
        /// The delay is longer than this chain's `MaxForcedDelay`.
        #[codec(index = 5)]
        DelayTooLong,
        /// The given block cannot be the last one that this set of voters finalised.
        #[codec(index = 6)]
        UnknownStall,
        /// Twice the delay of the last forced change must pass before another.
        #[codec(index = 7)]
        ForcedTooSoon,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn on_initialize(now: BlockNumberFor<T>) -> Weight {
            if !Self::is_session_due() {
                return T::DbWeight::get().reads(2);
            }
            Self::start_planned_session(now);
            <T as Config>::WeightInfo::start_session()
        }

        fn on_runtime_upgrade() -> Weight {
            let check = T::DbWeight::get().reads(1);
            if Self::has_validators() {
                return check;
            }
            Self::adopt_founders();
            check.saturating_add(<T as Config>::WeightInfo::adopt_founders())
        }

        #[cfg(feature = "try-runtime")]
        fn pre_upgrade() -> Result<Vec<u8>, sp_runtime::TryRuntimeError> {
            let validators = pallet_session::Validators::<T>::get();
            Ok((validators, pallet_grandpa::Pallet::<T>::grandpa_authorities()).encode())
        }

        #[cfg(feature = "try-runtime")]
        fn post_upgrade(state: Vec<u8>) -> Result<(), sp_runtime::TryRuntimeError> {
            let (before, voters): (Vec<T::AccountId>, pallet_grandpa::AuthorityList) =
                Decode::decode(&mut &state[..]).map_err(|_| "the state does not decode")?;
            let after = pallet_session::Validators::<T>::get();
            ensure!(!after.is_empty(), "the chain has no validators");
            ensure!(before.is_empty() || before == after, "the validators have changed");
            ensure!(
                voters == pallet_grandpa::Pallet::<T>::grandpa_authorities(),
                "the voters have changed"
            );
            Ok(())
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            let validators = pallet_session::Validators::<T>::get();
            ensure!(!validators.is_empty(), "the chain has no validators");
            for (who, keys) in pallet_session::NextKeys::<T>::iter() {
                let is_owner = |owner: Option<T::AccountId>| owner.as_ref() == Some(&who);
                ensure!(Self::owners_of(&keys).all(is_owner), "a key is not its validator's");
            }
            Ok(())
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Makes `who` a validator. It must have registered its keys, and its node should be running.
        #[pallet::call_index(0)]
        #[pallet::weight((<T as Config>::WeightInfo::add_validator(), DispatchClass::Operational))]
        pub fn add_validator(origin: OriginFor<T>, who: T::AccountId) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            ensure!(pallet_session::NextKeys::<T>::contains_key(&who), Error::<T>::NoKeys);
            Self::edit_plan(|plan| {
                ensure!(!plan.validators.contains(&who), Error::AlreadyValidator);
                plan.validators.try_push(who).map_err(|_| Error::TooManyValidators)
            })
        }

        /// Removes `who` from the validators.
        #[pallet::call_index(1)]
        #[pallet::weight((<T as Config>::WeightInfo::remove_validator(), DispatchClass::Operational))]
        pub fn remove_validator(origin: OriginFor<T>, who: T::AccountId) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::edit_plan(|plan| {
                ensure!(plan.validators.contains(&who), Error::NotValidator);
                ensure!(plan.validators.len() > 1, Error::LastValidator);
                plan.validators.retain(|validator| *validator != who);
                Ok(())
            })
        }

        /// Has every validator take up the keys that it registered last, as any other change does too.
        #[pallet::call_index(2)]
        #[pallet::weight((<T as Config>::WeightInfo::rotate_keys(), DispatchClass::Operational))]
        pub fn rotate_keys(origin: OriginFor<T>) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::edit_plan(|_| Ok(()))
        }

        /// Hands finality to the validators as they now stand, `delay` blocks into the next session,
        /// without the votes of the old ones. This is only for when finality is stalled.
        ///
        /// `finalized` is the number of the last final block, and `set_id` that of the stalled voters, which
        /// the RPC method `grandpa_roundState` returns. The delay must outlast any fork.
        #[pallet::call_index(3)]
        #[pallet::weight((<T as Config>::WeightInfo::force_change(), DispatchClass::Operational))]
        pub fn force_change(
            origin: OriginFor<T>,
            set_id: SetId,
            finalized: BlockNumberFor<T>,
            delay: BlockNumberFor<T>,
        ) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            let now = frame_system::Pallet::<T>::block_number();
            ensure!(delay <= T::MaxForcedDelay::get(), Error::<T>::DelayTooLong);
            ensure!(finalized < now, Error::<T>::UnknownStall);
            ensure!(Self::could_have_stalled(set_id, finalized), Error::<T>::UnknownStall);
            ensure!(Self::may_force(now), Error::<T>::ForcedTooSoon);
            Self::edit_plan(|plan| {
                plan.forced = Some(ForcedChange { set_id, finalized, delay });
                Ok(())
            })
        }
    }
}
