//! A call that only those who have done some work may make.

use frame_support::weights::Weight;
pub use pallet::*;

/// The weights that a runtime supplies.
pub trait WeightInfo {
    /// All of `enter` but the check of its proof.
    fn enter() -> Weight;
}

#[frame_support::pallet]
pub mod pallet {
    use super::WeightInfo;
    use alloc::vec::Vec;
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;
    use pallet_equihash::{Params, Personalization, Proof, SolutionBytes, VerifyEquihash};

    /// How much work a proof takes.
    pub const PARAMS: Params = Params::N96K5;
    /// Keeps work for this pallet apart from work for any other purpose.
    pub const TAG: Personalization = *b"DemoGate";

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// Checks the proofs.
        type Equihash: VerifyEquihash;
        /// The weights of its own work.
        type WeightInfo: WeightInfo;
    }

    /// How often each account has entered. It is the nonce that the next proof uses up.
    #[pallet::storage]
    pub type Entries<T: Config> = StorageMap<_, Blake2_128Concat, T::AccountId, u64, ValueQuery>;

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Enters with a solution to [`Pallet::input`]. Not every input has one, so the `salt` is free.
        #[pallet::call_index(0)]
        #[pallet::weight(T::Equihash::solution_weight(PARAMS).saturating_add(T::WeightInfo::enter()))]
        pub fn enter(origin: OriginFor<T>, salt: u64, solution: SolutionBytes) -> DispatchResult {
            let who = ensure_signed(origin)?;
            let input = &Self::input(&who, salt);
            T::Equihash::verify_solution(&Proof {
                params: PARAMS,
                personalization: TAG,
                input,
                solution: &solution,
            })?;
            Self::count_entry(&who);
            Ok(())
        }
    }

    impl<T: Config> Pallet<T> {
        /// Binds a proof to this chain, to its sender and to their next entry.
        pub fn input(who: &T::AccountId, salt: u64) -> Vec<u8> {
            let genesis = frame_system::Pallet::<T>::block_hash(BlockNumberFor::<T>::zero());
            (genesis, who, Entries::<T>::get(who), salt).encode()
        }

        pub(super) fn count_entry(who: &T::AccountId) {
            Entries::<T>::mutate(who, |entries| *entries = entries.saturating_add(1));
        }
    }
}

#[cfg(feature = "runtime-benchmarks")]
#[frame_benchmarking::v2::benchmarks]
mod benchmarks {
    use super::*;
    use frame_benchmarking::v2::*;

    #[benchmark]
    fn enter() {
        let who = account("entrant", 0, 0);
        #[block]
        {
            core::hint::black_box(Pallet::<T>::input(&who, 0));
            Pallet::<T>::count_entry(&who);
        }
        assert_eq!(Entries::<T>::get(who), 1);
    }
}
